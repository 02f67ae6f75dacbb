/** The example page in headless Chromium, against a real server on another origin. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { connect } from "fracas-client";

import { openBrowser, PROTOCOLS, serveExample, startServer, TOKEN } from "./harness.js";

const site = await serveExample();
const browser = await openBrowser();
const open = await startServer(["--origin", site.origin], { FRACAS_TOKENS: TOKEN });
const closed = await startServer([]);
after(() => Promise.all([site, browser, open, closed].map((each) => each.close())));

// So many combatants that its estimate would take minutes.
const HORDE = JSON.stringify({
  name: "Horde",
  sides: ["A", "B"].map((name) => ({ name, members: [{ name, count: 60, health: 40, weapons: [{ damage: "2d6" }] }] })),
});

async function visit(context, server, protocol = "connect") {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(`${site.origin}/?server=${server.url}`);
  await page.getByLabel("Protocol").selectOption(protocol);
  return page;
}

async function signIn(page) {
  await page.getByText("the server needs a token").waitFor();
  await page.getByLabel("Token").fill(TOKEN);
  await page.getByLabel("Token").press("Enter");
}

const finished = (page) => page.getByText("with 95% intervals").waitFor({ timeout: 120_000 });

for (const protocol of PROTOCOLS) {
  test(`${protocol}: with a token, the page shows the server's odds`, async (context) => {
    const page = await visit(context, open, protocol);
    const response = page.waitForResponse((each) => each.url().endsWith("/StreamEstimate"));
    await signIn(page);
    assert.equal((await response).headers()["content-type"], `application/${protocol}+proto`);
    await finished(page);
    const source = { case: "scenarioText", value: await page.getByLabel("The encounter").inputValue() };
    const { simulator } = connect(open.url, { token: TOKEN });
    const { estimate } = await simulator.estimate({ source, size: { case: "precision", value: 0.002 } });
    const chances = [...estimate.sides.map((side) => side.win), estimate.draw];
    const expected = chances.map((chance) => `${(100 * chance.value).toFixed(1)}%`);
    assert.deepEqual(await page.locator("#outcomes b").allTextContents(), expected);
    assert.deepEqual(await page.locator("#plans dd").allTextContents(), estimate.sides.map((side) => side.planSummary));
    assert.equal(await page.locator("#problems li").count(), 0);
    assert.equal(await page.locator("#advice").isVisible(), false);
  });

  test(`${protocol}: odds stream in, and an edit cancels them and shows its errors by line`, async (context) => {
    const page = await visit(context, open, protocol);
    const editor = page.getByLabel("The encounter");
    const original = await editor.inputValue();
    await editor.fill(HORDE);
    await signIn(page);
    const early = await page.getByText("fights so far").textContent();
    await page.getByText("fights so far").filter({ hasNotText: new RegExp(`^${early}`) }).waitFor();

    const from = open.log.length;
    await editor.fill(original.replace("health: 5", "healht: 5"));
    await open.logged({ method: "StreamEstimate", code: "CANCELLED" }, from);
    await page.getByRole("button", { name: "Line 14" }).click();
    assert.match(await page.locator("#problems").textContent(), /unknown key "healht"; did you mean "health"\?/);
    assert.equal(await editor.evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd)), "healht: 5");
  });

  test(`${protocol}: a server that lists no origin does nothing for the page`, async (context) => {
    const page = await visit(context, closed, protocol);
    await page.getByText(`--origin ${site.origin}`).waitFor();
    const postNoCors = (url) => fetch(url, { method: "POST", mode: "no-cors", body: "{}" }).then(() => {}, () => {});
    const from = closed.log.length;
    await page.evaluate(postNoCors, `${closed.url}/fracas.v1.SimulatorService/GetServerInfo`);
    await closed.logged({ event: "refused" }, from);
    assert.deepEqual(closed.log.filter((entry) => entry.event === "call"), []);
  });
}

test("a fight in progress gets the server's advice, and a new fight takes it away", async (context) => {
  const page = await visit(context, open);
  const editor = page.getByLabel("The encounter");
  await page.getByLabel("Example").selectOption("A fight in progress");
  await editor.fill((await editor.inputValue()).replace("name: revolver", "name: <img src=x>"));
  await signIn(page);
  await page.getByText("The best move for Juno").waitFor({ timeout: 120_000 });
  const source = { case: "scenarioText", value: await editor.inputValue() };
  const { advice } = await connect(open.url, { token: TOKEN }).simulator.advise({ source, maxOptions: 4 });
  const shown = (part) => page.locator(`#options ${part}`).allTextContents();
  assert.deepEqual(await shown("li > :first-child"), advice.options.map((option) => option.description));
  assert.deepEqual(await shown("b"), advice.options.map(({ win }) => `${(100 * win.value).toFixed(1)}%`));
  const areWorse = (await shown("small")).map((text) => text.endsWith("worse"));
  assert.deepEqual(areWorse, advice.options.map((option) => option.isWorse));
  assert.match(await page.locator("#advice").textContent(), /<img src=x>/);

  await page.getByLabel("Example").selectOption("A new fight");
  await page.locator("#name").getByText("Trouble at the water tower").waitFor();
  assert.equal(await page.locator("#advice").isVisible(), false);
});

test("users' text stays text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const page = await visit(context, open);
  const editor = page.getByLabel("The encounter");
  const text = (await editor.inputValue()).replace(/Trouble.*|Crew|Juno/g, JSON.stringify(markup));
  await editor.fill(text);
  await signIn(page);
  for (const id of ["name", "reason", "outcomes", "members", "plans"]) {
    await page.locator(`#${id}`).getByText(markup).first().waitFor();
  }
  await editor.fill(`${text}"${markup}": 1`);
  await page.locator("#problems").getByText(markup).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

test("a page can read the request id of a rejected call", async (context) => {
  const page = await visit(context, open);
  async function idOf(url) {
    const response = await fetch(url, { method: "POST", headers: { "content-type": "application/json" } });
    return response.headers.get("x-request-id");
  }
  const id = await page.evaluate(idOf, `${open.url}/fracas.v1.SimulatorService/GetServerInfo`);
  await open.logged({ method: "GetServerInfo", code: "UNAUTHENTICATED", request_id: id });
});
