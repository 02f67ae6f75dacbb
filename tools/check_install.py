"""Install the last commit from a wheel and from a git URL, outside the checkout, and estimate over gRPC."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools.local_server import local_server

ROOT = Path(__file__).resolve().parents[1]
FIGHTS = {"ambush": 10_000_000, "inn": 10_000}  # By example: one in the open, and one indoors.


def check_install(source: str) -> None:
    """Install it in the current folder."""
    subprocess.run([sys.executable, "-m", "venv", "--clear", "venv"], check=True)
    subprocess.run(["venv/bin/pip", "install", "-qq", source], check=True)
    fracas = "venv/bin/fracas"
    json.loads(subprocess.check_output([fracas, "schema"]))
    with local_server(command=[fracas]) as server:
        for name, fights in FIGHTS.items():
            example, began = subprocess.check_output([fracas, "example", name]), time.perf_counter()
            flags = ["--fights", str(fights), "--server", server.address, "--json"]
            estimate = json.loads(subprocess.check_output([fracas, "estimate", "-", *flags], input=example))
            seconds, win = time.perf_counter() - began, estimate["sides"][0]["win"]["value"]
            if int(estimate["fights"]) != fights:
                sys.exit(f"{source}: {name} played {estimate['fights']} fights")
            print(f"{source}: {name}, {fights:,} fights in {seconds:.1f} s, party wins {win:.4f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch, url = Path(folder), f"git+{ROOT.as_uri()}"
        os.chdir(scratch)
        os.environ["FRACAS_CACHE_DIR"] = str(scratch / "cache")
        subprocess.run([sys.executable, "-m", "pip", "wheel", "-qq", "--no-deps", url], check=True)
        for source in next(scratch.glob("*.whl")).name, url:
            check_install(source)
