"""Keeps compiled kernels in the user's cache folder, so that a read-only install works.

numba's own cache notices edits only to the file that holds a cached function, and would go on running the old rules
from every other file. Here a kernel's name is a hash of all its sources.
"""

import contextlib
import hashlib
import os
import re
import tempfile
from pathlib import Path

import platformdirs

MAX_KERNELS = 8  # Several versions of Fracas, or several kinds of processor, may share one folder.

_KERNEL = Path(__file__).parent
_FILE_NAME = re.compile(r"kernel-[0-9a-f]{16}\.[a-z]+")
_SEAL = hashlib.sha256().digest_size


def stem_for(settings: object) -> Path:
    """Where the kernel belongs, given everything besides the sources that changes its code."""
    digest = hashlib.sha256(repr(settings).encode())
    for source in [_KERNEL.parent / "limits.py", *sorted(_KERNEL.rglob("*.py"))]:
        digest.update(source.read_bytes())
    folder = os.environ.get("FRACAS_CACHE_DIR") or platformdirs.user_cache_dir("fracas")
    return Path(folder, f"kernel-{digest.hexdigest()[:16]}")


def read(file: Path) -> bytes:
    """Empty if it is missing or damaged. Damaged machine code must never run."""
    try:
        content = file.read_bytes()
    except OSError:
        return b""
    with contextlib.suppress(OSError):  # The folder may be read-only.
        os.utime(file)  # So that it is evicted last.
    seal, code = content[:_SEAL], content[_SEAL:]
    return code if seal == hashlib.sha256(code).digest() else b""


def write(file: Path, code: bytes) -> None:
    """All at once, since another process may be reading or writing the same file."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        draft = Path(scratch, file.name)
        draft.write_bytes(hashlib.sha256(code).digest() + code)
        draft.replace(file)


def evict(folder: Path) -> None:
    """Delete all but the most recently used kernels. Another process may be doing the same."""
    with contextlib.suppress(OSError):
        files = [file for file in folder.iterdir() if _FILE_NAME.fullmatch(file.name)]
        files.sort(key=lambda file: file.stat().st_mtime, reverse=True)
        kept = list(dict.fromkeys(file.stem for file in files))[:MAX_KERNELS]
        for file in files:
            if file.stem not in kept:
                file.unlink(missing_ok=True)
