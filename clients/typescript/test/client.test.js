/** The client in Node, against a real server. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { Code, connect, faultsOf, withoutImage } from "fracas-client";
import { JobState } from "fracas-client/v1/job_pb";

import { PROTOCOLS, startServer, TOKEN } from "./harness.js";

const AMBUSH = readFileSync(new URL("../../../examples/ambush.yaml", import.meta.url), "utf8");
const estimateRequest = (fights, text = AMBUSH) => ({
  source: { case: "scenarioText", value: text },
  size: { case: "fights", value: fights },
});

const server = await startServer([], { FRACAS_TOKENS: TOKEN });
const limited = await startServer(["--max-calls", "1"]);
after(() => Promise.all([server.close(), limited.close()]));

async function lastOf(stream) {
  let last;
  for await (last of stream);
  return last;
}

for (const protocol of PROTOCOLS) {
  const { simulator, jobs } = connect(`${server.url}/`, { token: `${TOKEN}\n`, protocol });

  test(`${protocol}: a stream ends with the estimate that one call gives`, async () => {
    const { estimate } = await simulator.estimate(estimateRequest(2000n));
    assert.equal(estimate.fights, 2000n);
    assert.ok(Math.abs(estimate.sides[0].win.value - 0.89) < 0.05);
    const last = await lastOf(simulator.streamEstimate({ request: estimateRequest(2000n) }));
    assert.deepEqual(last.estimate, estimate);
  });

  test(`${protocol}: a map is imported without its picture`, async () => {
    const wall = [{ x: 2, y: 0 }, { x: 2, y: 3 }];
    const file = { resolution: { map_size: { x: 4, y: 3 } }, line_of_sight: [wall], image: "A".repeat(5 << 20) };
    const { map } = await simulator.importMap({ vttText: withoutImage(`\uFEFF${JSON.stringify(file)}`), square: 2 });
    assert.deepEqual([map.width, map.height, map.walls[0].x1, map.walls[0].y2], [8, 6, 4, 6]);
    const [fault] = await simulator.importMap({ vttText: withoutImage("a tavern") }).catch(faultsOf);
    assert.match(fault.message, /not a Universal VTT map/);
  });

  test(`${protocol}: a rejected call has the errors that Validate lists`, async () => {
    const request = estimateRequest(1n, AMBUSH.replace("health: 4", "healht: 4").replace("2d6", "2x6"));
    const { faults } = await simulator.validate({ source: request.source });
    assert.deepEqual(faults.map((fault) => fault.line), [9, 15]);
    for (const call of [() => simulator.estimate(request), () => lastOf(simulator.streamEstimate({ request }))]) {
      assert.deepEqual(await call().catch(faultsOf), faults);
    }
    assert.deepEqual(faultsOf(new Error("another")), []);
  });

  test(`${protocol}: a job is watched to its end`, async () => {
    const study = "{scenario: a.yaml, fights: 10, sweep: {vary: [{path: distance, values: [1, 2]}]}}";
    const request = { source: { case: "studyText", value: study }, files: { "a.yaml": AMBUSH } };
    const { job } = await jobs.submitJob({ request });
    assert.equal((await lastOf(jobs.watchJob({ name: job.name }))).job.state, JobState.SUCCEEDED);
  });

  test(`${protocol}: a call with no token is refused`, async () => {
    await assert.rejects(connect(server.url, { protocol }).simulator.getServerInfo({}), { code: Code.Unauthenticated });
  });

  test(`${protocol}: leaving a stream cancels it`, async () => {
    const headers = { "x-request-id": `left-${protocol}` };
    for await (const _ of simulator.streamEstimate({ request: estimateRequest(10n ** 8n) }, { headers })) break;
    await server.logged({ code: "CANCELLED", request_id: `left-${protocol}` });
  });

  test(`${protocol}: a call that a busy server rejects is retried`, async () => {
    const client = connect(limited.url, { protocol }).simulator;
    const [holder, from] = [new AbortController(), limited.log.length];
    const held = client.streamEstimate({ request: estimateRequest(10n ** 8n) }, { signal: holder.signal });
    await held[Symbol.asyncIterator]().next();
    const waiting = lastOf(client.streamEstimate({ request: estimateRequest(100n) }));
    await limited.logged({ code: "RESOURCE_EXHAUSTED" }, from);
    holder.abort();
    assert.equal((await waiting).estimate.fights, 100n);
  });
}

test("a URL with no scheme, or a token that cannot be sent, is refused at once", () => {
  assert.throws(() => connect("127.0.0.1:8080"), /must begin with http/);
  assert.throws(() => connect(server.url, { token: "sec\nret" }), ({ message }) => !message.includes("ret"));
});
