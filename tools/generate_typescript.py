"""Generate the TypeScript client's messages from the protos. With --check, fail if the committed ones differ."""

import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

from tools.generate import ROOT, SOURCES, protoc

CLIENT = ROOT / "clients/typescript"
GENERATED = CLIENT / "src/gen"
ERROR_DETAILS = "google/rpc/error_details.proto"  # It comes with googleapis-common-protos.


def read_sources(folder: Path) -> dict[str, str]:
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*.ts")}


def main() -> None:
    plugin = [f"--plugin={CLIENT}/node_modules/.bin/protoc-gen-es", "--es_opt=target=ts,import_extension=js"]
    with tempfile.TemporaryDirectory() as out:
        details = f"-I{ERROR_DETAILS}={sysconfig.get_path('purelib')}/{ERROR_DETAILS}"
        protoc(details, *plugin, f"--es_out={out}", *SOURCES, ERROR_DETAILS)
        if "--check" not in sys.argv:
            shutil.rmtree(GENERATED, ignore_errors=True)
            shutil.copytree(out, GENERATED)
        elif stale := {name for name, _ in read_sources(Path(out)).items() ^ read_sources(GENERATED).items()}:
            sys.exit("Out of date; run `make generate-typescript`: " + ", ".join(sorted(stale)))


if __name__ == "__main__":
    main()
