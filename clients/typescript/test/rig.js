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
