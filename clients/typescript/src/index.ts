/** A client of `fracas serve --http`, for browsers and Node. The messages are in `fracas-client/v1/*`. */

import { create } from "@bufbuild/protobuf";
import { type Client, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";

import { JobService } from "./gen/fracas/v1/job_pb.js";
import { type Problem, ProblemSchema } from "./gen/fracas/v1/scenario_pb.js";
import { SimulatorService } from "./gen/fracas/v1/simulator_pb.js";
import { BadRequestSchema } from "./gen/google/rpc/error_details_pb.js";
import { withRetries } from "./retry.js";

export { Code, ConnectError } from "@connectrpc/connect";

export interface Options {
  /** Sent with every call, as a bearer token. */
  token?: string;
  /** Default "connect". */
  protocol?: "connect" | "grpc-web";
  /** How many times to retry a call that a busy server rejects. Default 5. */
  retries?: number;
}

export interface Fracas {
  simulator: Client<typeof SimulatorService>;
  jobs: Client<typeof JobService>;
}

/** A client of the server at a URL such as "http://127.0.0.1:8080". Nothing is sent until the first call. */
export function connect(baseUrl: string, { token, protocol = "connect", retries = 5 }: Options = {}): Fracas {
  if (!/^https?:\/\//i.test(baseUrl)) {
    // A browser would take it for a path on the page's own site, and send the token there.
    throw new TypeError(`the server's URL must begin with http:// or https://, and is ${JSON.stringify(baseUrl)}`);
  }
  const createTransport = protocol === "grpc-web" ? createGrpcWebTransport : createConnectTransport;
  const interceptors = token?.trim() ? [bearerToken(token.trim())] : [];
  const transport = withRetries(createTransport({ baseUrl, interceptors, useBinaryFormat: true }), retries);
  return { simulator: createClient(SimulatorService, transport), jobs: createClient(JobService, transport) };
}

/** The input errors for which a call was rejected, each with its field and line. Empty for any other error. */
export function faultsOf(error: unknown): Problem[] {
  return ConnectError.from(error)
    .findDetails(BadRequestSchema)
    .flatMap((detail) => detail.fieldViolations)
    .map(({ field, description }) => {
      const [, line = 0, message = description] = /^line (\d+): (.*)$/s.exec(description) ?? [];
      return create(ProblemSchema, { field, line: Number(line), message });
    });
}

/**
 * The text of a Universal VTT file without its picture, for the `vttText` of `importMap`. Text that is not a JSON
 * object is returned as it is, so that the server can say what is wrong with it.
 */
export function withoutImage(vttText: string): string {
  let file: unknown;
  try {
    file = JSON.parse(vttText.replace(/^\uFEFF/, ""));
  } catch {
    return vttText;
  }
  if (typeof file !== "object" || file === null || Array.isArray(file)) return vttText;
  return JSON.stringify({ ...file, image: undefined });
}

function bearerToken(token: string): Interceptor {
  if (/[^\x21-\x7e]/.test(token)) {
    throw new TypeError("a token is printable ASCII, with no spaces"); // The error from `Headers` would quote it.
  }
  return (next) => (request) => {
    request.header.set("authorization", `Bearer ${token}`);
    return next(request);
  };
}
