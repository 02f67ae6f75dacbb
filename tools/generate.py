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
SCHEMA = ROOT / "sim/fracas_sim/scenario.schema.json"


def protoc(*arguments: str) -> None:
    scripts = Path(sysconfig.get_path("scripts"))
    plugins = [f"--plugin={scripts / name}" for name in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", "-I.", *plugins, *arguments], cwd=PROTOS, check=True)


def stubs() -> tuple[dict[Path, str], FileDescriptorSet]:
    sources = sorted(PROTOS.rglob("*.proto"))
    everything = [source.relative_to(PROTOS).as_posix() for source in sources]
    services = [name for name, source in zip(everything, sources, strict=True) if "\nservice " in source.read_text()]
    with tempfile.TemporaryDirectory() as out:
        described = [f"--descriptor_set_out={out}/set", "--include_source_info"]
        protoc(f"--python_out={out}", f"--mypy_out=quiet:{out}", *described, *everything)
        protoc(f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}", *services)
        files = {PROTOS / file.relative_to(out): file.read_text() for file in Path(out).rglob("*_pb2*")}
        return files, FileDescriptorSet.FromString(Path(out, "set").read_bytes())


def bring_up_to_date(path: Path, text: str, *, check: bool) -> bool:
    """Returns whether it was current already."""
    current = path.exists() and path.read_text() == text
    if not current and not check:
        path.write_text(text)
    return current


def main() -> None:
    check = "--check" in sys.argv
    files, described = stubs()
    stale = [path for path, text in files.items() if not bring_up_to_date(path, text, check=check)]
    stale += [path for path in PROTOS.rglob("*_pb2*.py*") if path.suffix != ".pyc" and path not in files]

    from tools.schema import build_schema  # It imports the stubs, which must be current first.

    if not bring_up_to_date(SCHEMA, json.dumps(build_schema(described), indent=2) + "\n", check=check):
        stale.append(SCHEMA)
    if check and stale:
        sys.exit("Out of date; run `make generate`: " + ", ".join(str(path.relative_to(ROOT)) for path in stale))


if __name__ == "__main__":
    main()
