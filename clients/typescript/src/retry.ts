/** Retries after the delay that a busy server asks for. It has not started a call that it rejects, so this is safe. */

import { durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type Transport } from "@connectrpc/connect";

import { RetryInfoSchema } from "./gen/google/rpc/error_details_pb.js";

const MAX_WAIT_MS = 30_000;

export function withRetries(transport: Transport, retries: number): Transport {
  return {
    unary: (method, signal, timeoutMs, header, input, values) =>
      retry(retries, signal, timeoutMs, (leftMs) => transport.unary(method, signal, leftMs, header, input, values)),

    async stream(method, signal, timeoutMs, header, input, values) {
      const request = await input[Symbol.asyncIterator]().next();
      return retry(retries, signal, timeoutMs, async (leftMs) => {
        const response = await transport.stream(method, signal, leftMs, header, resume(request), values);
        const messages = response.message[Symbol.asyncIterator]();
        // A rejection comes in place of the first message. After that message, a stream is never retried.
        return { ...response, message: resume(await messages.next(), messages) };
      });
    },
  };
}

async function retry<T>(
  retries: number,
  signal: AbortSignal | undefined,
  timeoutMs: number | undefined,
  call: (leftMs: number | undefined) => Promise<T>,
): Promise<T> {
  const deadline = timeoutMs !== undefined && timeoutMs > 0 ? performance.now() + timeoutMs : Infinity;
  for (let retried = 0; ; retried++) {
    try {
      return await call(deadline === Infinity ? undefined : Math.max(1, Math.ceil(deadline - performance.now())));
    } catch (error) {
      // Never sooner than asked, and with jitter, so that calls rejected together are not retried together.
      const waitMs = retryDelayMs(ConnectError.from(error)) * (1 + Math.random() / 2);
      if (retried >= retries || waitMs > Math.min(MAX_WAIT_MS, deadline - performance.now())) throw error;
      await sleep(waitMs, signal);
    }
  }
}

/** Infinite when waiting would not help, as with a request that is too large. */
function retryDelayMs(error: ConnectError): number {
  const delay = error.findDetails(RetryInfoSchema)[0]?.retryDelay;
  return error.code === Code.ResourceExhausted && delay ? durationMs(delay) : Infinity;
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);

    function end() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      if (signal?.aborted) reject(ConnectError.from(signal.reason, Code.Canceled));
      else resolve();
    }
  });
}

/** An iteration whose first step has been taken. Leaving it early ends the rest, which cancels a call. */
async function* resume<T>(first: IteratorResult<T>, rest?: AsyncIterator<T>): AsyncGenerator<T> {
  try {
    for (let step: IteratorResult<T> | undefined = first; step && !step.done; step = await rest?.next()) {
      yield step.value;
    }
  } finally {
    await rest?.return?.();
  }
}
