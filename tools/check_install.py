"""Install the last commit from a wheel and from a git URL, away from the checkout, and serve ten million fights."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.local_server import local_server

ROOT = Path(__file__).resolve().parents[1]
FIGHTS = 10_000_000


def check(source: str, scratch: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", "--clear", "venv"], check=True)
    subprocess.run(["venv/bin/pip", "install", "-qq", source], check=True)
    fracas = str(scratch / "venv/bin/fracas")
    example = subprocess.run([fracas, "example", "ambush"], stdout=subprocess.PIPE, check=True).stdout
    json.loads(subprocess.run([fracas, "schema"], stdout=subprocess.PIPE, check=True).stdout)
    with local_server(command=[fracas]) as server:
        began = time.perf_counter()
        flags = ["--fights", str(FIGHTS), "--server", server.address, "--json"]
        printed = subprocess.run([fracas, "estimate", "-", *flags], input=example, stdout=subprocess.PIPE, check=True)
        seconds = time.perf_counter() - began
    estimate = json.loads(printed.stdout)
    if int(estimate["fights"]) != FIGHTS:
        sys.exit(f"{source}: played {estimate['fights']} fights")
    print(f"{source}: {FIGHTS:,} fights in {seconds:.1f} s, party wins {estimate['sides'][0]['win']['value']:.4f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch, url = Path(folder), f"git+{ROOT.as_uri()}"
        os.chdir(scratch)
        os.environ["FRACAS_CACHE_DIR"] = str(scratch / "cache")
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-qq", "--no-deps", url], check=True)
        for source in next(scratch.glob("*.whl")).name, url:
            check(source, scratch)


if __name__ == "__main__":
    main()
