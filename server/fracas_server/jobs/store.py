"""Jobs in the database. Each blob is sealed with a checksum of its bytes and its place, so damage is never believed."""

import enum
import hashlib
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fracas.v1.job_pb2 import JOB_STATE_FAILED, Job
from fracas_server.jobs.database import Damaged, Database

Entry = tuple[int, bytes]  # Of a ledger.

_SEAL_BYTES = 16
_ROWS = "SELECT number, name, owner, request_id, job FROM jobs"
_USAGE = """
SELECT (SELECT count(*) FROM jobs WHERE owner = ?), (SELECT count(*) FROM jobs),
    (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""


class Part(enum.StrEnum):
    REQUEST = "request"  # The `StudyRequest` as it came, kept only to compare with a repeat of its request id.
    STUDY = "study"  # A `StudyRequest` that is resolved, and holds every bestiary that it needs.
    LIBRARY = "library"  # The fingerprint of the library that wrote the ledger.
    RESULT = "result"  # A `StudyResult`, partial until the job has succeeded.


class Row(NamedTuple):
    number: int
    owner: str
    job: Job  # A damaged one reads as failed.
    is_damaged: bool = False


class Store:
    """Any thread may call it. Every method raises `StoreError`, and what a method wrote is on disk when it returns."""

    def __init__(self, path: Path) -> None:
        self._database = Database(path)

    def close(self) -> None:
        self._database.close()

    def add(self, owner: str, job: Job, parts: Mapping[Part, bytes]) -> None:
        with self._database.transaction() as sql:
            row = job.name, owner, job.request_id or None, _sealed_job(owner, job)
            sql.execute("INSERT INTO jobs (name, owner, request_id, job) VALUES (?, ?, ?, ?)", row)
            _put_parts(sql, job.name, parts)

    def save(self, owner: str, job: Job, parts: Mapping[Part, bytes], entries: Mapping[bytes, Entry] | None) -> None:
        """`entries` are added to its ledger, and None drops the ledger."""
        with self._database.transaction() as sql:
            sql.execute("UPDATE jobs SET job = ? WHERE name = ?", (_sealed_job(owner, job), job.name))
            if entries is None:
                sql.execute("DELETE FROM ledger WHERE name = ?", (job.name,))
            for key, (stop, sums) in (entries or {}).items():
                row = job.name, key, _seal(stop.to_bytes(8) + sums, job.name, key.hex())
                sql.execute("REPLACE INTO ledger VALUES (?, ?, ?)", row)
            _put_parts(sql, job.name, parts)

    def delete(self, name: str) -> None:
        with self._database.transaction() as sql:
            for table in "jobs", "parts", "ledger":
                sql.execute(f"DELETE FROM {table} WHERE name = ?", (name,))

    def named(self, owner: str, name: str) -> Row | None:
        return next(iter(self._rows("WHERE owner = ? AND name = ?", owner, name)), None)

    def requested(self, owner: str, request_id: str) -> Row | None:
        return next(iter(self._rows("WHERE owner = ? AND request_id = ?", owner, request_id)), None)

    def page(self, owner: str, before: int, count: int) -> list[Row]:
        return self._rows("WHERE owner = ? AND number < ? ORDER BY number DESC LIMIT ?", owner, before, count)

    def usage(self, owner: str) -> tuple[int, int, int]:
        """The owner's jobs, everyone's, and the bytes that are in use."""
        [(mine, in_all, size)] = self._select(_USAGE, owner)
        return mine, in_all, size

    def unfinished(self) -> list[Row]:
        """Oldest first."""
        with self._database.transaction() as sql:
            rows = (_row(*columns) for columns in sql.execute(f"{_ROWS} ORDER BY number"))
            return [row for row in rows if not row.is_damaged and not row.job.HasField("end_time")]

    def part(self, name: str, part: Part) -> bytes:
        found = self._select("SELECT data FROM parts WHERE name = ? AND part = ?", name, part.value)
        if not found or (data := _unseal(found[0][0], name, part)) is None:
            raise Damaged(damage(name, part))
        return data

    def ledger_keys(self, name: str) -> set[bytes]:
        return {key for (key,) in self._select("SELECT key FROM ledger WHERE name = ?", name)}

    def ledger_entry(self, name: str, key: bytes) -> Entry | None:
        """A damaged one is as good as none, since its fights can be played again."""
        found = self._select("SELECT data FROM ledger WHERE name = ? AND key = ?", name, key)
        data = _unseal(found[0][0], name, key.hex()) if found else None
        return (int.from_bytes(data[:8]), data[8:]) if data else None

    def _rows(self, condition: str, *values: object) -> list[Row]:
        return [_row(*columns) for columns in self._select(f"{_ROWS} {condition}", *values)]

    def _select(self, query: str, *values: object) -> list[Any]:
        with self._database.transaction() as sql:
            return sql.execute(query, values).fetchall()


def damage(name: str, part: str) -> str:
    return f"the stored {part} of {name} is damaged; other jobs are unharmed, so submit this one again"


def _row(number: int, name: str, owner: str, request_id: str | None, sealed: object) -> Row:
    if (data := _unseal(sealed, name, owner, request_id or "")) is None:
        return Row(number, owner, Job(name=str(name), state=JOB_STATE_FAILED, error=damage(name, "record")), True)
    return Row(number, owner, Job.FromString(data))


def _sealed_job(owner: str, job: Job) -> bytes:
    return _seal(job.SerializeToString(), job.name, owner, job.request_id)


def _put_parts(sql: sqlite3.Connection, name: str, parts: Mapping[Part, bytes]) -> None:
    for part, data in parts.items():
        sql.execute("REPLACE INTO parts VALUES (?, ?, ?)", (name, part.value, _seal(data, name, part)))


def _seal(data: bytes, *place: str) -> bytes:
    checksum = hashlib.sha256("".join(f"{word}\0" for word in place).encode())
    checksum.update(data)
    return checksum.digest()[:_SEAL_BYTES] + data


def _unseal(sealed: object, *place: str) -> bytes | None:
    if not isinstance(sealed, bytes):
        return None
    data = sealed[_SEAL_BYTES:]
    return data if _seal(data, *place) == sealed else None
