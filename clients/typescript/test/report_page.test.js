/** An estimate's report, with its heat map, in headless Chromium. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { openBrowser } from "./harness.js";
import { CELLAR, CLUB, openPage, renamedCellar, scrollsSideways, side, squareOf } from "./written_pages.js";

const browser = await openBrowser();
after(() => browser.close());

const open = (context, scenario, options) =>
  openPage(context, browser, ["estimate", "--fights", "20"], scenario, options);

const FIELD = {
  first: "Crew",
  sides: [side("Crew", [{ at: [0, 0], weapons: [{ damage: 99, range: 20 }] }]), side("Foes", [{ at: [6, -3] }])],
};

for (const [place, scenario, start, fall] of [
  ["a map", CELLAR, [1, 5], [8, 5]],
  ["an open field", FIELD, [0, 0], [6, -3]],
]) {
  test(`on ${place}, the starts and the falls are on their squares, and fit a phone`, async (context) => {
    const page = await open(context, scenario, { viewport: { width: 360, height: 700 } });
    const figure = page.locator("figure", { hasText: "Foes: 20 falls" });
    assert.deepEqual(await squareOf(figure, figure.locator(".heat5")), fall);
    assert.deepEqual(await squareOf(figure, figure.locator(".start.side0")), start);
    assert.equal(await figure.locator(".share").textContent(), "100");
    assert.equal(await scrollsSideways(page), false);
  });
}

test("every row of charts fills the page, and their text can be read on a phone", async (context) => {
  const sides = ["Crew", "Foes", "Rats"].map((name) => side(name, [{ weapons: [CLUB] }]));
  const page = await open(context, { sides });
  const measure = (charts) =>
    charts.map((chart) => {
      const { top } = chart.closest("figure").getBoundingClientRect();
      const drawn = chart.getBoundingClientRect().width;
      return { top, drawn, scale: drawn / chart.viewBox.baseVal.width };
    });
  for (const width of [1200, 360]) {
    await page.setViewportSize({ width, height: 800 });
    const charts = await page.locator(".charts:not(.falls) svg:visible").evaluateAll(measure);
    const column = (await page.locator("h1").boundingBox()).width;
    assert.equal(charts.length, await page.locator(".charts:not(.falls) figure").count());
    for (const { top, scale } of charts) {
      const row = charts.filter((chart) => chart.top === top);
      assert.ok(row.reduce((sum, chart) => sum + chart.drawn, 0) > 0.95 * column);
      assert.ok(scale > 0.95 && scale < 1.5);
    }
    assert.equal(await scrollsSideways(page), false);
  }
});

test("the map is drawn in the figure, with users' names as text and no script", async (context) => {
  const name = "</svg><b>Rex</b>";
  const page = await open(context, renamedCellar(name));
  const figure = page.locator(".falls figure");
  const drawn = await figure.locator("use").first().boundingBox();
  const floor = await figure.locator(".beyond").boundingBox();
  assert.ok(Math.abs(drawn.width - floor.width) < 3 && Math.abs(drawn.x - floor.x) < 3);
  for (const part of [figure, page.locator("#lower"), page.locator("#upper"), page.locator(".legend").last()]) {
    assert.ok((await part.textContent()).includes(name));
  }
  assert.equal(await page.locator("b, script").count(), 0);
});
