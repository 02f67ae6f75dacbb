/** The calls that advise, review, replay and export, in Node against a real server. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { fromJson } from "@bufbuild/protobuf";
import { connect, faultsOf } from "fracas-client";
import { Action_Kind } from "fracas-client/v1/agent_pb";
import { NotableFight_Kind } from "fracas-client/v1/record_pb";
import { ExportObservationRequestSchema } from "fracas-client/v1/simulator_pb";

import { PROTOCOLS, startServer } from "./harness.js";

const server = await startServer([]);
after(() => server.close());

const KILLER = { health: 1, threshold: 1, weapons: [{ name: "axe", damage: 99, ap: 10 }] };

/** Whoever strikes first wins, and it is Ada's turn. */
const standoff = (tactics = "tactical") =>
  JSON.stringify({
    first: "Crew",
    distance: 1,
    sides: [
      { name: "Crew", tactics, members: [{ name: "Ada", ...KILLER }] },
      { name: "Foes", tactics: "simple", members: [{ name: "Rex", ...KILLER }] },
    ],
  });
const sourceOf = (value) => ({ case: "scenarioText", value });

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

/** What an agent in Python is sent for its first decision. */
function firstObservation(scenario) {
  const folder = mkdtempSync(join(tmpdir(), "fracas-"));
  const agent = `
import json, pathlib
from google.protobuf.json_format import MessageToDict

def save(observation, briefing):
    if not (file := pathlib.Path("seen.json")).exists():
        file.write_text(json.dumps({"observation": MessageToDict(observation), "briefing": MessageToDict(briefing)}))
    return observation.actions[0]
`;
  writeFileSync(join(folder, "agent.py"), agent);
  const command = ["match", "agent.py:save", "-", "--fights", "1"];
  execFileSync(process.env.FRACAS || "fracas", command, { cwd: folder, input: scenario });
  const seen = JSON.parse(readFileSync(join(folder, "seen.json"), "utf8"));
  rmSync(folder, { recursive: true });
  return fromJson(ExportObservationRequestSchema, seen);
}

const observed = firstObservation(standoff());

for (const protocol of PROTOCOLS) {
  const { simulator } = connect(server.url, { protocol });

  test(`${protocol}: advice is to strike first, and ending the turn is worse`, async () => {
    const { advice } = await simulator.advise({ source: sourceOf(standoff()), size: { case: "fights", value: 200n } });
    const [best] = advice.options;
    assert.deepEqual([advice.actor.label, best.actions[0].kind, best.win.value], ["Ada", Action_Kind.ATTACK, 1]);
    const pass = advice.options.find((option) => option.actions[0].kind === Action_Kind.END_TURN);
    assert.deepEqual([pass.isWorse, pass.win.value, pass.gap.value], [true, 0, 1]);
    const [fault] = await simulator.advise({ source: sourceOf(standoff()), maxOptions: 1 }).catch(faultsOf);
    assert.equal(fault.field, "max_options");
  });

  test(`${protocol}: a review finds the turn that was thrown away, and its position can be exported`, async () => {
    const replay = { source: sourceOf(standoff({ script: [{ do: "end turn" }] })) };
    const { review } = await simulator.reviewFight({ replay, precision: 0.1 });
    const [{ actor, cost, better, turn, afterActions }] = review.mistakes;
    assert.deepEqual([review.winner, actor.label, cost.value], ["Foes", "Ada", 1]);
    assert.equal(better.actions[0].kind, Action_Kind.ATTACK);
    const { scenario } = await simulator.exportTurn({ replay, turn, afterActions });
    assert.equal(scenario.progress.next, "Ada");
  });

  test(`${protocol}: an observation becomes a scenario that goes on from there`, async () => {
    const { scenario, scenarioText } = await simulator.exportObservation({ ...observed, text: true });
    assert.equal(scenario.progress.next, "Ada");
    const request = { source: sourceOf(scenarioText), size: { case: "fights", value: 20n } };
    const { estimate } = await simulator.estimate(request);
    assert.deepEqual(estimate.sides.map((side) => side.members[0].upByRound[0].value), [1, 0]);
  });

  test(`${protocol}: a day is replayed from dawn, step by step`, async () => {
    const steps = [{ fight: { name: "the gate", foes: [{ name: "Rat", ...KILLER }] } }, { stop: { name: "lunch" } }];
    const text = JSON.stringify({ scenario: "a.yaml", day: { steps } });
    const study = { source: { case: "studyText", value: text }, files: { "a.yaml": standoff() } };
    const parts = await collect(simulator.replayDay({ study, day: 7n }));
    assert.equal(parts[0].dayStarted.day, 7n);
    assert.deepEqual([...new Set(parts.map((part) => part.name))], ["dawn", "the gate", "lunch"]);
    const downed = parts.flatMap((part) => part.events).filter((event) => event.kind.case === "downed");
    assert.deepEqual(downed.map((event) => event.combatant.label), ["Rat"]);
    assert.equal(parts.at(-1).stepEnded.survived, true);
  });

  test(`${protocol}: a tournament's worst loss replays as a loss, by a party that can be generated`, async () => {
    const players = ["simple", "tactical"].map((value) => ({ source: { case: "tacticsText", value } }));
    const parties = { count: 1, size: 2, seed: 5n };
    const { tournament } = await simulator.playTournament({ players, parties, pairs: 10n });
    const { fight, side } = tournament.notableFights.find((notable) => notable.kind === NotableFight_Kind.WORST_LOSS);
    const source = { case: "recording", value: tournament.recording };
    const events = (await collect(simulator.replay({ source, fight }))).flatMap((part) => part.events);
    const { scenarios } = await simulator.generateParties({ parties });
    assert.equal(events.at(-1).kind.value.winner, 1 - side);
    assert.equal(scenarios[0].name, tournament.scenarios[0].name);
    assert.equal(events[0].kind.value.combatants.length, 4);
  });
}
