"""Stores the bitcode and each build as `kernel-HASH.NAME` in the user's cache folder, so a read-only install works.

The hash covers every Python file under `kernel/`, `limits.py`, and the host's settings, so any edit causes a compile.
Numba's own cache would miss edits to any file but the entry function's, and go on running the old rules.
"""

import contextlib
import hashlib
import os
import re
import tempfile
from pathlib import Path

import platformdirs

MAX_KERNELS = 8  # Several versions of Fracas, or several kinds of processor, may share one folder.

_KERNEL = Path(__file__).parents[1]
_FILE_NAME = re.compile(r"kernel-[0-9a-f]{16}\.[a-z_]+")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def stem_for(settings: object) -> Path:
    """The cache path without a suffix. `settings` is everything besides the sources that affects the code."""
    digest = hashlib.sha256(repr(settings).encode())
    for source in [_KERNEL.parent / "limits.py", *sorted(_KERNEL.rglob("*.py"))]:
        digest.update(source.read_bytes())
    folder = os.environ.get("FRACAS_CACHE_DIR") or platformdirs.user_cache_dir("fracas")
    return Path(folder, f"kernel-{digest.hexdigest()[:16]}")


def read(file: Path) -> bytes:
    """The code, or no bytes if the file is missing or fails its checksum. Corrupted code must never run."""
    try:
        content = file.read_bytes()
    except OSError:
        return b""
    with contextlib.suppress(OSError):  # The folder may be read-only.
        os.utime(file)  # So that it is evicted last.
    checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    return code if checksum == hashlib.sha256(code).digest() else b""


def write(file: Path, code: bytes) -> None:
    """Write atomically, since another process may be reading or writing the same file."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        temporary = Path(scratch, file.name)
        temporary.write_bytes(hashlib.sha256(code).digest() + code)
        temporary.replace(file)


def evict(folder: Path) -> None:
    """Delete all but the most recently used kernels. Another process may be doing the same."""
    with contextlib.suppress(OSError):
        files = [file for file in folder.iterdir() if _FILE_NAME.fullmatch(file.name)]
        files.sort(key=lambda file: file.stat().st_mtime, reverse=True)
        kept = list(dict.fromkeys(file.stem for file in files))[:MAX_KERNELS]
        for file in files:
            if file.stem not in kept:
                file.unlink(missing_ok=True)
