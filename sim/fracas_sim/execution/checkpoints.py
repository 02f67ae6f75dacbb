"""Sums that outlive the process. A study is deterministic, so a rerun can skip the fights that were checkpointed."""

import functools
import hashlib
from pathlib import Path
from typing import Any, Protocol

from fracas_sim.execution.work import FightRange


class CheckpointStore(Protocol):
    """Only the thread that runs the study calls it. Whatever it loses is played again."""

    def read(self, key: bytes) -> tuple[int, bytes] | None:
        """What was last written under this key."""

    def write(self, key: bytes, stop: int, sums: bytes) -> None:
        """The range has been played up to `stop`. It is called many times a second, so it should not wait for disk."""


def checkpoint_key(fights: FightRange[Any]) -> bytes:
    """A hash of the whole scenario, the seed and the library's source, so the sums of two versions never mix."""
    return hashlib.blake2b(repr(fights).encode(), digest_size=20, key=fingerprint()).digest()


@functools.cache
def fingerprint() -> bytes:
    """A hash of the library's Python and TOML files, ignoring line endings."""
    digest, root = hashlib.sha256(), Path(__file__).parents[1]
    for source in sorted([*root.rglob("*.py"), *root.rglob("*.toml")], key=Path.as_posix):
        digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.digest()
