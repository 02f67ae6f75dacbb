/** The page of `fracas replay --html` in headless Chromium. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { openBrowser } from "./harness.js";
import { CELLAR, centreOf, CLUB, openPage, renamedCellar, scrollsSideways, side, squareOf } from "./written_pages.js";

const browser = await openBrowser();
after(() => browser.close());

const open = (context, scenario, options) => openPage(context, browser, ["replay"], scenario, options);
const token = (page, who) => page.locator(`#tokens [data-who="${who}"]`);
const body = (page, who) => token(page, who).locator(".body");
const line = (page, text) => page.locator("#story").getByText(text).first();
const current = (page) => page.locator("#story [aria-current]").textContent();
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function isOnBoard(page, who) {
  const [[x, y], board] = [await centreOf(body(page, who)), await page.locator("#board").boundingBox()];
  return x > board.x && x < board.x + board.width && y > board.y && y < board.y + board.height;
}

test("tokens and doors follow the story, forward and back, and y grows down a map", async (context) => {
  const page = await open(context, CELLAR);
  const [door, rex] = [page.locator("#upper .door"), token(page, 1)];
  const state = async () => [await squareOf(page, body(page, 0)), await door.getAttribute("class")];
  assert.deepEqual(await state(), [[1, 5], "door closed"]);
  assert.ok((await centreOf(body(page, 0)))[1] > (await centreOf(door))[1]);

  await line(page, "Opens the hatch").click();
  const [[x], opened] = await state();
  assert.deepEqual([x, opened], [4, "door open"]);
  await button(page, "Previous action").click();
  assert.equal(await door.getAttribute("class"), "door closed");
  assert.equal(await page.locator("#paths .move").count(), 1);

  await line(page, "Strikes Rex").click();
  assert.equal(await page.locator("#lines .attack").count(), 1);
  assert.match(await rex.getAttribute("class"), /down/);
  assert.match(await page.locator("#roster").textContent(), /Rexdown/);
  await page.keyboard.press("Home");
  assert.deepEqual(await state(), [[1, 5], "door closed"]);
  assert.match(await rex.getAttribute("class"), /standing/);
});

test("buttons, keys and the slider move by steps and by turns", async (context) => {
  const page = await open(context, CELLAR);
  const press = (key) => () => page.keyboard.press(key);
  for (const [act, expected] of [
    [press("ArrowLeft"), /Turn order/],
    [press("ArrowRight"), /Turn 1:/],
    [() => button(page, "Next action").click(), /^Moves/],
    [() => button(page, "Next turn").click(), /Turn 2:/],
    [press("ArrowDown"), /Turn 3:/],
    [press("ArrowUp"), /Turn 2:/],
    [() => button(page, "Previous turn").click(), /Turn 1:/],
    [press("End"), /Victory for Crew/],
    [() => page.getByLabel("Step", { exact: true }).fill("1"), /Turn 1:/],
    [press("ArrowRight"), /^Moves/],
  ]) {
    await act();
    assert.match(await current(page), expected);
  }
});

test("it plays until it is paused, and stops at the end", async (context) => {
  const page = await open(context, CELLAR);
  await page.clock.install();
  await button(page, "Play").click();
  await page.keyboard.press("Space");
  const paused = await current(page);
  await page.clock.runFor(60_000);
  assert.equal(await current(page), paused);
  await page.keyboard.press("Space");
  await page.clock.runFor(60_000);
  assert.match(await current(page), /Victory for Crew/);
  assert.equal(await button(page, "Play").count(), 1);
});

test("on an open field north is up, each state has its look, and those on one square are all seen", async (context) => {
  const states = [{ hidden: true }, { down: true }, { dead: true }, { left: "fled" }];
  const page = await open(context, {
    rules: "dallaire",
    round_limit: 1,
    ground: [{ kind: "cover", min: [5, 0], max: [5, 0] }],
    sides: [
      side("Crew", [0, 1, 2].map(() => ({ at: [0, 4] }))),
      side("Foes", states.map((state, n) => ({ at: [5 + n, 0], state }))),
    ],
  });
  const centres = await Promise.all([0, 1, 2, 3].map((who) => centreOf(body(page, who))));
  assert.equal(new Set(centres.map(String)).size, 4);
  assert.ok(centres[0][1] < centres[3][1]);
  for (const who of [0, 1, 2]) assert.deepEqual(await squareOf(page, body(page, who)), [0, 4]);
  for (const [n, status] of ["hidden", "down", "dead", "fled"].entries()) {
    assert.equal(await token(page, 3 + n).getAttribute("class"), `token side1 ${status}`);
  }
});

test("a reinforcement has no token until it arrives, and none again after a step back", async (context) => {
  const still = { attributes: { speed: -100 } };
  const foes = [{ ...still, at: [3, 0] }, { ...still, name: "Late", at: [3, 4], arrives: 2 }];
  const sides = [side("Crew", [{ ...still, at: [0, 0] }]), side("Foes", foes)];
  const page = await open(context, { round_limit: 2, sides });
  const row = page.getByTitle("Find Late on the board");
  const state = async () => [await token(page, 2).count(), /absent/.test(await row.textContent())];
  assert.deepEqual(await state(), [0, true]);
  await row.click({ force: true });
  await line(page, "Late arrives").click();
  assert.deepEqual(await state(), [1, false]);
  assert.deepEqual(await squareOf(page, body(page, 2)), [3, 4]);
  assert.equal(await page.locator("#names .change").count(), 0);
  await button(page, "Previous action").click();
  assert.deepEqual(await state(), [0, true]);
});

test("a large token and a blast cover their squares", async (context) => {
  const bomber = { at: [0, 0], weapons: [{ name: "bomb", damage: 1, range: 20, blast: 2 }] };
  const tactics = { script: [{ do: "attack nearest with bomb" }] };
  const sides = [side("Crew", [bomber], tactics), side("Foes", [{ at: [8, 2] }, { at: [12, 6], size: 3 }])];
  const page = await open(context, { first: "Crew", round_limit: 1, map: { width: 16, height: 10 }, sides });
  await line(page, "Blasts").click();
  const metre = (await page.locator("#lower .floor").boundingBox()).width / 16;
  const squares = async (locator) => Math.round((await locator.boundingBox()).width / metre);
  assert.deepEqual([await squares(page.locator(".blast")), await squares(body(page, 2))], [5, 3]);
  assert.deepEqual(await squareOf(page, page.locator(".blast")), [8, 2]);
  assert.deepEqual(await squareOf(page, body(page, 2)), [13, 7]);
});

test("with sides far apart, the view follows the actor, and can be fitted, zoomed and dragged", async (context) => {
  const sides = ["Crew", "Foes"].map((name) => side(name, [{ name, weapons: [CLUB] }]));
  const page = await open(context, { first: "Crew", distance: 100_000, round_limit: 2, sides });
  const seen = () => Promise.all([0, 1].map((who) => isOnBoard(page, who)));
  assert.deepEqual(await seen(), [true, true]);
  await line(page, "Turn 2:").click();
  assert.deepEqual(await seen(), [false, true]);
  assert.equal((await squareOf(page, body(page, 1)))[1], 0);
  await page.getByTitle("Find Crew on the board").click();
  assert.deepEqual(await seen(), [true, false]);
  await button(page, "Fit").click();
  assert.deepEqual(await seen(), [true, true]);
  await page.getByLabel("Follow").uncheck();
  await button(page, "Zoom in").click();
  assert.deepEqual(await seen(), [false, false]);
  await page.mouse.move(200, 300);
  await page.mouse.down();
  await page.mouse.move(600, 300);
  assert.deepEqual(await seen(), [true, false]);
});

test("a long fight of 256 is cut, and only part of its story is in the document at once", async (context) => {
  const crowd = { count: 128, health: 9999, threshold: 9999, weapons: [{ damage: "1d4", ap: 1, range: 999 }] };
  const page = await open(context, { round_limit: 12, sides: [side("A", [crowd]), side("B", [crowd])] });
  await page.getByText("too long for one page").waitFor();
  assert.equal(await page.locator("#tokens .token").count(), 256);
  await button(page, "Later steps").click();
  await page.keyboard.press("End");
  await page.getByText("The rest is not on this page").waitFor();
  assert.ok((await page.locator("#story p").count()) < 4000);
  assert.equal(await button(page, "Earlier steps").count(), 1);
});

test("users' names stay text", async (context) => {
  const name = "</script><b>Rex</b><img src=x>";
  const page = await open(context, renamedCellar(name));
  await line(page, "Strikes").click();
  for (const part of ["h1", "#story", "#roster", "#lower", "#upper", "#tokens"]) {
    assert.ok((await page.locator(part).textContent()).includes(name), part);
  }
  assert.equal(await page.locator("img, :not(#roster button) > b").count(), 0);
});

test("on a phone in the dark, the board, the controls and the current line are all on screen", async (context) => {
  const page = await open(context, CELLAR, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  await page.keyboard.press("End");
  assert.equal(await scrollsSideways(page), false);
  const parts = ["#board", "#position", "#view", "#buttons", "#slider", "#story"];
  const boxes = await Promise.all(parts.map((part) => page.locator(part).boundingBox()));
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  for (const box of boxes) assert.equal(boxes.filter((other) => overlap(box, other)).length, 1);
  assert.ok((await centreOf(page.locator("[aria-current]")))[1] < 700);
  const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.ok(background.match(/\d+/g).every((channel) => channel < 64), background);
});
