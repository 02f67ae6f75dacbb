"""Where compiled kernels are kept.

numba notices edits only to the file that holds a cached function, and would go on running the old rules from every
other file. So each state of the kernel's sources gets a folder of its own.
"""

import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

_KERNEL = Path(__file__).parent


def fingerprint(*settings: object) -> str:
    """A hash of every source that goes into the compiled code, and of the settings that change it."""
    digest = hashlib.sha256(repr(settings).encode())
    for source in [_KERNEL.parent / "limits.py", *sorted(_KERNEL.rglob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def folder(*settings: object) -> Path | None:
    """This kernel's folder in the user's cache, or None if it cannot be written."""
    root = os.environ.get("FRACAS_CACHE_DIR") or platformdirs.user_cache_dir("fracas")
    path = Path(root, f"kernel-{fingerprint(*settings)}")
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError:
        return None
    return path
