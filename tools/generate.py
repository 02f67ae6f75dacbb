"""Generate the stubs and the JSON Schema from the protos. With --check, fail if the committed ones differ."""

import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

ROOT = Path(__file__).resolve().parents[1]
PROTOS = ROOT / "protos"
SOURCES = [source.relative_to(PROTOS).as_posix() for source in sorted(PROTOS.rglob("*.proto"))]
SCHEMA = ROOT / "sim/fracas_sim/scenario.schema.json"


def protoc(*arguments: str) -> None:
    scripts = Path(sysconfig.get_path("scripts"))
    plugins = [f"--plugin={scripts / name}" for name in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", "-I.", *plugins, *arguments], cwd=PROTOS, check=True)


def generate_stubs() -> tuple[dict[Path, str], FileDescriptorSet]:
    services = [source for source in SOURCES if "\nservice " in (PROTOS / source).read_text()]
    with tempfile.TemporaryDirectory() as out:
        descriptors = [f"--descriptor_set_out={out}/set", "--include_source_info"]
        protoc(f"--python_out={out}", f"--mypy_out=quiet:{out}", *descriptors, *SOURCES)
        protoc(f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}", *services)
        files = {PROTOS / file.relative_to(out): file.read_text() for file in Path(out).rglob("*_pb2*")}
        return files, FileDescriptorSet.FromString(Path(out, "set").read_bytes())


def sync_file(path: Path, text: str, *, check: bool) -> bool:
    """Write the file unless `check` is set. Returns whether it was already up to date."""
    current = path.exists() and path.read_text() == text
    if not current and not check:
        path.write_text(text)
    return current


def main() -> None:
    check = "--check" in sys.argv
    files, descriptors = generate_stubs()
    stale = [path for path, text in files.items() if not sync_file(path, text, check=check)]
    stale += [path for path in PROTOS.rglob("*_pb2*.py*") if path.suffix != ".pyc" and path not in files]

    from tools.schema import build_schema  # It imports the stubs, which must be current first.

    if not sync_file(SCHEMA, json.dumps(build_schema(descriptors), indent=2) + "\n", check=check):
        stale.append(SCHEMA)
    if check and stale:
        sys.exit("Out of date; run `make generate`: " + ", ".join(str(path.relative_to(ROOT)) for path in stale))


if __name__ == "__main__":
    main()
