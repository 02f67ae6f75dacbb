"""Install the last commit from a wheel and from a git URL, outside the checkout, and serve ten million fights."""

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


def check_install(source: str) -> None:
    """Install it in the current folder."""
    subprocess.run([sys.executable, "-m", "venv", "--clear", "venv"], check=True)
    subprocess.run(["venv/bin/pip", "install", "-qq", source], check=True)
    fracas = "venv/bin/fracas"
    example = subprocess.check_output([fracas, "example", "ambush"])
    json.loads(subprocess.check_output([fracas, "schema"]))
    with local_server(command=[fracas]) as server:
        began = time.perf_counter()
        flags = ["--fights", str(FIGHTS), "--server", server.address, "--json"]
        estimate = json.loads(subprocess.check_output([fracas, "estimate", "-", *flags], input=example))
        seconds = time.perf_counter() - began
    if int(estimate["fights"]) != FIGHTS:
        sys.exit(f"{source}: played {estimate['fights']} fights")
    print(f"{source}: {FIGHTS:,} fights in {seconds:.1f} s, party wins {estimate['sides'][0]['win']['value']:.4f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch, url = Path(folder), f"git+{ROOT.as_uri()}"
        os.chdir(scratch)
        os.environ["FRACAS_CACHE_DIR"] = str(scratch / "cache")
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-qq", "--no-deps", url], check=True)
        for source in next(scratch.glob("*.whl")).name, url:
            check_install(source)
