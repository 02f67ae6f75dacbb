"""Sums that outlive the process. A study is deterministic, so run again with its ledger, it skips what was played."""

import functools
import hashlib
from pathlib import Path
from typing import Any, Protocol

from fracas_sim.run.work import Portion


class Ledger(Protocol):
    """Only the thread that runs the study calls it. Whatever it loses is played again."""

    def read(self, key: bytes) -> tuple[int, bytes] | None:
        """What was last written under this key."""

    def write(self, key: bytes, stop: int, sums: bytes) -> None:
        """The portion has been played up to `stop`. This comes many times a second, so it should not wait on a disk."""


def key_of(portion: Portion[Any]) -> bytes:
    """It holds the whole scenario, the seed and the library's source, so the sums of two versions never mix."""
    return hashlib.blake2b(repr(portion).encode(), digest_size=20, key=fingerprint()).digest()


@functools.cache
def fingerprint() -> bytes:
    """Of the library's source, whatever its line ends."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.digest()
