/** When the client retries, against a mock transport. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";

import { RetryInfoSchema } from "../dist/gen/google/rpc/error_details_pb.js";
import { withRetries } from "../dist/retry.js";

const busy = (ms, code = Code.ResourceExhausted) =>
  new ConnectError("busy", code, {}, [{ desc: RetryInfoSchema, value: { retryDelay: durationFromMs(ms) } }]);

/** The time that was left for each attempt, and the outcome of the last. */
async function attempts(error, { retries = 3, timeoutMs, signal } = {}) {
  const left = [];
  async function unary(_method, _signal, leftMs) {
    left.push(leftMs);
    throw error;
  }
  const outcome = await withRetries({ unary }, retries).unary(null, signal, timeoutMs).catch((thrown) => thrown);
  return { left, outcome };
}

test("retries are bounded, and each waits as asked and up to half as long again", async (context) => {
  const timers = context.mock.method(globalThis, "setTimeout", (then) => void setImmediate(then));
  const { left, outcome } = await attempts(busy(1000), { retries: 50 });
  assert.deepEqual([left.length, outcome.code], [51, Code.ResourceExhausted]);
  const waits = timers.mock.calls.map((call) => call.arguments[1]);
  assert.equal(new Set(waits).size, 50);
  assert.ok(waits.every((ms) => ms >= 1000 && ms <= 1500));
});

test("each retry has only what is left of the deadline", async () => {
  const { left } = await attempts(busy(20), { timeoutMs: 60_000 });
  assert.equal(left.length, 4);
  assert.ok(left.slice(1).every((ms, index) => ms <= left[index] - 15));
});

test("there is no retry that is not asked for, or that would come too late", async () => {
  const tooLarge = new ConnectError("too large", Code.ResourceExhausted);
  for (const [error, options] of [
    [tooLarge],
    [busy(1, Code.Unavailable)],
    [busy(1), { retries: 0 }],
    [busy(5000), { timeoutMs: 4000 }],
    [busy(60_000)],
  ]) {
    const { left, outcome } = await attempts(error, options);
    assert.deepEqual([left.length, outcome], [1, error]);
  }
});

test("cancelling ends the wait", async () => {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 10);
  const { left, outcome } = await attempts(busy(10_000), { signal: controller.signal });
  assert.deepEqual([left.length, outcome.code], [1, Code.Canceled]);
});

test("a stream is retried only until its first message", async () => {
  const sent = [];
  async function* messages() {
    if (sent.length > 1) yield "first";
    throw busy(1);
  }
  async function stream(_method, _signal, _leftMs, _header, input) {
    for await (const request of input) sent.push(request);
    return { message: messages() };
  }
  const input = (async function* () {
    yield "request";
  })();
  const { message } = await withRetries({ stream }, 3).stream(null, undefined, undefined, undefined, input);
  assert.equal((await message.next()).value, "first");
  await assert.rejects(message.next(), { code: Code.ResourceExhausted });
  assert.deepEqual(sent, ["request", "request"]);
});
