/** Shows the odds of the text in the editor, and advice if it is in progress. It starts again at each edit. */

import { Code, connect, ConnectError, faultsOf, type Fracas, type Options } from "fracas-client";
import type { Advice, AdvisedOption } from "fracas-client/v1/advice_pb";
import { type Chance, Difficulty_Label, type Estimate } from "fracas-client/v1/estimate_pb";
import type { Problem } from "fracas-client/v1/scenario_pb";

const PRECISION = 0.002;
const MAX_OPTIONS = 4;
const DEBOUNCE_MS = 250;

const byId = <T = HTMLElement>(id: string) => document.getElementById(id) as T;
const valueOf = (id: string) => byId<HTMLInputElement>(id).value.trim();
const editor = byId<HTMLTextAreaElement>("scenario");
const progress = byId<HTMLProgressElement>("progress");
const examples: Record<string, string> = {
  new: editor.value,
  "in-progress": byId<HTMLTemplateElement>("in-progress").content.textContent,
};

let current = new AbortController();
let debounce: number | undefined;

function restart() {
  current.abort(); // The server stops playing the old fights.
  current = new AbortController();
  byId("odds").className = "stale";
  byId("advice").hidden = true;
  byId("fights").textContent = "";
  progress.value = 0;
  numberLines([]);
  clearTimeout(debounce);
  debounce = setTimeout(estimate, DEBOUNCE_MS, current.signal);
}

async function estimate(signal: AbortSignal) {
  try {
    const protocol = valueOf("protocol") as Options["protocol"];
    const { simulator } = connect(valueOf("server"), { token: valueOf("token"), protocol });
    const source = { case: "scenarioText", value: editor.value } as const;
    const request = { source, size: { case: "precision", value: PRECISION } } as const;
    const advice = await adviceFor(simulator, editor.value, signal);
    if (advice) showAdvice(advice);
    for await (const report of simulator.streamEstimate({ request }, { signal })) {
      progress.value = report.progress;
      if (report.estimate) showOdds(report.estimate, report.done);
    }
  } catch (error) {
    if (signal.aborted) return;
    const errors = faultsOf(error);
    showProblems(errors.length ? errors : [{ line: 0, message: explain(ConnectError.from(error)) }], "error");
    numberLines(errors);
  }
}

/** Nothing for a fight that has not begun, or in which nobody has a move to choose. */
async function adviceFor(simulator: Fracas["simulator"], text: string, signal: AbortSignal) {
  const source = { case: "scenarioText", value: text } as const;
  const { valid, scenario } = await simulator.validate({ source }, { signal });
  if (!valid || !scenario?.progress) return undefined;
  try {
    return (await simulator.advise({ source, maxOptions: MAX_OPTIONS }, { signal })).advice;
  } catch (error) {
    if (ConnectError.from(error).code === Code.InvalidArgument) return undefined;
    throw error;
  }
}

function explain(error: ConnectError): string {
  // A browser does not tell a page whether the server is down or has refused its origin.
  const hint = `. Is the server running with --http, and with --origin ${location.origin}?`;
  return error.rawMessage + (error.code === Code.Unknown ? hint : "");
}

function showOdds({ name, difficulty, sides, draw, fights, warnings }: Estimate, done: boolean) {
  const label = difficulty?.label ?? Difficulty_Label.WITHHELD;
  const colour = (side: number) => (side ? "foe" : "party");
  byId("name").textContent = name || "The encounter";
  byId("difficulty").textContent = label === Difficulty_Label.WITHHELD ? "" : Difficulty_Label[label].toLowerCase();
  byId("reason").textContent = difficulty?.reason ?? "";
  byId("outcomes").replaceChildren(
    ...sides.map((side, index) => row(`Victory for ${side.name}`, side.win, colour(index))),
    row("Draw", draw, ""),
  );
  byId("members").replaceChildren(
    ...sides.flatMap((side, index) => side.members.map((member) => row(member.label, member.down, colour(index)))),
  );
  const planned = sides.filter((side) => side.planSummary);
  byId("planned").hidden = !planned.length;
  byId("plans").replaceChildren(
    ...planned.flatMap((side) => [make("dt", {}, side.name), make("dd", {}, side.planSummary)]),
  );
  byId("fights").textContent = `${fights.toLocaleString("en")} fights${done ? ", with 95% intervals" : " so far"}`;
  Object.assign(byId("odds"), { hidden: false, className: "" });
  showProblems(warnings, "warning");
}

function showAdvice({ actor, summary, options }: Advice) {
  const gapText = ({ gap, isWorse }: AdvisedOption) =>
    isWorse ? `${(100 * (gap?.value ?? 0)).toFixed(1)} points worse` : "may be as good";
  const item = (option: AdvisedOption, rank: number) => {
    const figures = [make("b", {}, percent(option.win?.value)), make("small", {}, rank ? gapText(option) : "best")];
    return make("li", {}, make("span", {}, option.description), make("span", {}, ...figures));
  };
  byId("actor").textContent = actor?.label ?? "";
  byId("summary").textContent = summary;
  byId("options").replaceChildren(...options.map(item));
  byId("advice").hidden = false;
}

const percent = (chance = 0) => `${(100 * chance).toFixed(1)}%`;

function row(label: string, chance: Chance | undefined, className: string) {
  const { value = 0, low = 0, high = 0 } = chance ?? {};
  const tenths = Math.ceil(1000 * Math.max(value - low, high - value)); // Rounded up, so never a false ±0.0.
  const margin = make("small", {}, `±${(tenths / 10).toFixed(1)}`);
  const cell = make("td", {}, make("b", {}, percent(value)), margin);
  const bar = make("td", {}, make("progress", { value, ariaHidden: "true" }));
  return make("tr", { className }, make("th", { scope: "row" }, label), bar, cell);
}

function showProblems(problems: Pick<Problem, "line" | "message">[], className: string) {
  const link = (line: number) => (line ? make("button", { onclick: () => select(line) }, `Line ${line}`) : "");
  byId("problems").replaceChildren(...problems.map((one) => make("li", { className }, link(one.line), one.message)));
}

function numberLines(errors: Problem[]) {
  const number = (line: number) =>
    errors.some((error) => error.line === line) ? make("span", { className: "error" }, `${line}\n`) : `${line}\n`;
  byId("numbers").replaceChildren(...editor.value.split("\n").map((_, index) => number(index + 1)));
}

function select(line: number) {
  const lines = editor.value.split("\n").slice(0, line);
  const end = lines.join("\n").length;
  editor.setSelectionRange(end - (lines.at(-1)?.trimStart().length ?? 0), end);
  editor.focus();
}

/** Strings become text nodes, so a name is never read as markup. */
function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

editor.addEventListener("input", restart);
byId("example").addEventListener("change", () => {
  editor.value = examples[valueOf("example")] ?? "";
  restart();
});
editor.addEventListener("scroll", () => (byId("numbers").scrollTop = editor.scrollTop));
// Not on "input", which would send the token to every half-typed address.
for (const id of ["server", "token", "protocol"]) byId(id).addEventListener("change", restart);
byId<HTMLInputElement>("server").value = new URLSearchParams(location.search).get("server") ?? valueOf("server");
restart();
