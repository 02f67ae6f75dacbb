/** Pages that the command writes, opened from their files. FRACAS names the command. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export const CLUB = { name: "club", damage: "2d6", ap: 4 };

export const side = (name, members, tactics = "simple") => ({ name, tactics, members });

/** Two rooms, joined by one closed door. Only Ada moves, and her one blow ends the fight. */
export const CELLAR = {
  name: "Cellar",
  first: "Crew",
  map: {
    width: 10,
    height: 6,
    walls: [[5, 0, 5, 2], [5, 3, 5, 6]],
    doors: [{ name: "the hatch", line: [5, 2, 5, 3] }],
    areas: [{ name: "the store", min: [5, 0], max: [9, 5] }],
  },
  ground: [{ name: "crates", kind: "cover", min: [0, 0], max: [2, 0] }],
  sides: [
    side("Crew", [{ name: "Ada", at: [1, 5], weapons: [{ ...CLUB, damage: 99 }] }]),
    side("Foes", [{ name: "Rex", at: [8, 5], attributes: { speed: -100 } }]),
  ],
};

/** The cellar, with this name in place of each of its own. */
export const renamedCellar = (name) =>
  JSON.parse(JSON.stringify(CELLAR).replace(/Cellar|Crew|Ada|the hatch|the store|crates|club/g, name));

/** The test fails if the page reports an error, such as a breach of its policy, or makes a request. */
export async function openPage(context, browser, command, scenario, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fracas-"));
  const file = join(folder, "page.html");
  const streams = { input: JSON.stringify(scenario), stdio: ["pipe", "ignore", "pipe"] };
  execFileSync(process.env.FRACAS || "fracas", [...command, "-", "--html", file], streams);
  const [page, url, problems] = [await browser.newPage(options), pathToFileURL(file).href, []];
  page.on("pageerror", (error) => problems.push(error));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() === url || problems.push(request.url()));
  context.after(async () => {
    await page.close();
    rmSync(folder, { recursive: true });
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** The square that something is drawn on, as a reader finds it: by the nearest number on each axis. */
export async function squareOf(figure, locator) {
  const centre = await centreOf(locator);
  const read = async (axis, n) => {
    const labels = await figure.locator(`.axis .${axis}`).all();
    const found = await Promise.all(labels.map(async (label) => [await centreOf(label), await label.textContent()]));
    const [nearest] = found.sort(([a], [b]) => Math.abs(a[n] - centre[n]) - Math.abs(b[n] - centre[n]));
    return Number(nearest[1]);
  };
  return Promise.all(["x", "y"].map(read));
}

export const scrollsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
