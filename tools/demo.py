"""Start a server, estimate an example over gRPC, and stop."""

import subprocess
from pathlib import Path

from tools.local_server import FRACAS, local_server

EXAMPLE = Path(__file__).resolve().parents[1] / "examples/ambush.yaml"

if __name__ == "__main__":
    with local_server(echo=True) as server:
        print(f"\n$ fracas estimate examples/{EXAMPLE.name} --server {server.address}\n", flush=True)
        subprocess.run([*FRACAS, "estimate", EXAMPLE, "--server", server.address], check=True)
        print(flush=True)
