/** Real servers and a real browser, all on loopback. FRACAS names the command, and CHROMIUM the browser. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { context } from "esbuild";
import { chromium } from "playwright-core";

export const TOKEN = "a-token-for-the-tests";
export const PROTOCOLS = ["connect", "grpc-web"];

export async function startServer(flags, environment = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fracas-"));
  const addresses = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"];
  const rest = ["--store", join(folder, "jobs.sqlite"), "--log-format", "json", "--grace", "0", ...flags];
  const child = spawn(process.env.FRACAS || "fracas", ["serve", ...addresses, ...rest], {
    env: { ...process.env, ...environment },
    stdio: ["ignore", "ignore", "pipe"],
  });
  await once(child, "spawn");
  const ended = once(child, "close");
  process.once("exit", () => child.kill());
  const log = [];
  createInterface(child.stderr).on("line", (line) => log.push(line.startsWith("{") ? JSON.parse(line) : { line }));

  /** The first entry of the log that has these fields, from this position on. */
  async function logged(fields, from = 0, seconds = 30) {
    for (let waited = 0; waited < 1000 * seconds && child.exitCode === null; waited += await sleep(20, 20)) {
      const found = log.slice(from).find((entry) => Object.keys(fields).every((key) => entry[key] === fields[key]));
      if (found) return found;
    }
    throw new Error(`the server never logged ${JSON.stringify(fields)}: ${JSON.stringify(log.slice(-10))}`);
  }

  async function close() {
    child.kill();
    await ended;
    rmSync(folder, { recursive: true });
  }

  const { http } = await logged({ event: "serving" }, 0, 300); // It may have to compile the kernel.
  return { url: `http://${http}`, log, logged, close };
}

/** The example page, served as `npm run example` serves it. */
export async function serveExample() {
  const folder = fileURLToPath(new URL("../example", import.meta.url));
  const entryPoints = [join(folder, "page.ts")];
  const builder = await context({ entryPoints, bundle: true, format: "esm", outdir: folder, write: false });
  const { port } = await builder.serve({ servedir: folder, host: "127.0.0.1", port: 0 });
  return { origin: `http://127.0.0.1:${port}`, close: () => builder.dispose() };
}

export function openBrowser() {
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  const executablePath = process.env.CHROMIUM || found;
  if (!executablePath) throw new Error("there is no Chromium on PATH: install it, or set CHROMIUM to its path");
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}
