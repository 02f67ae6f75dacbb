"""Reads and writes jobs in the database. Each blob has a checksum of its bytes and location, to detect corruption."""

import enum
import hashlib
import sqlite3
from collections.abc import Mapping
from typing import Any, NamedTuple

from fracas.v1.job_pb2 import JOB_STATE_FAILED, Job
from fracas_server.jobs.database import Database, StoreCorrupted

Checkpoint = tuple[int, bytes]  # The fight at which the sums stop, and the sums.

_CHECKSUM_BYTES = 16
_SELECT_ROWS = "SELECT number, name, owner, request_id, job FROM jobs"
_SELECT_USAGE = """
SELECT (SELECT count(*) FROM jobs WHERE owner = ?), (SELECT count(*) FROM jobs),
    (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""


class Part(enum.StrEnum):
    REQUEST = "request"  # The `StudyRequest` as received, kept only to compare with a repeat of its request id.
    STUDY = "study"  # A resolved `StudyRequest`, which holds every bestiary that it needs.
    LIBRARY = "library"  # The fingerprint of the library that wrote the checkpoints.
    RESULT = "result"  # A `StudyResult`, partial until the job has succeeded.


class Row(NamedTuple):
    number: int
    owner: str
    job: Job  # A corrupted one reads as failed.
    is_corrupted: bool = False


class JobStore(Database):
    """Thread-safe. Every method may raise `StoreError`, and its writes are on disk when it returns."""

    def add(self, owner: str, job: Job, parts: Mapping[Part, bytes]) -> None:
        with self.transaction() as sql:
            row = job.name, owner, job.request_id or None, _encode_job(owner, job)
            sql.execute("INSERT INTO jobs (name, owner, request_id, job) VALUES (?, ?, ?, ?)", row)
            _put_parts(sql, job.name, parts)

    def save(
        self, owner: str, job: Job, parts: Mapping[Part, bytes], checkpoints: Mapping[bytes, Checkpoint] | None
    ) -> None:
        """Adds `checkpoints` to those stored. None deletes them all."""
        with self.transaction() as sql:
            sql.execute("UPDATE jobs SET job = ? WHERE name = ?", (_encode_job(owner, job), job.name))
            if checkpoints is None:
                sql.execute("DELETE FROM ledger WHERE name = ?", (job.name,))
            for key, (stop, sums) in (checkpoints or {}).items():
                row = job.name, key, _add_checksum(stop.to_bytes(8) + sums, job.name, key.hex())
                sql.execute("REPLACE INTO ledger VALUES (?, ?, ?)", row)
            _put_parts(sql, job.name, parts)

    def delete(self, name: str) -> None:
        with self.transaction() as sql:
            for table in "jobs", "parts", "ledger":
                sql.execute(f"DELETE FROM {table} WHERE name = ?", (name,))

    def find_by_name(self, owner: str, name: str) -> Row | None:
        return next(iter(self._rows("WHERE owner = ? AND name = ?", owner, name)), None)

    def find_by_request_id(self, owner: str, request_id: str) -> Row | None:
        return next(iter(self._rows("WHERE owner = ? AND request_id = ?", owner, request_id)), None)

    def page(self, owner: str, before: int, count: int) -> list[Row]:
        return self._rows("WHERE owner = ? AND number < ? ORDER BY number DESC LIMIT ?", owner, before, count)

    def usage(self, owner: str) -> tuple[int, int, int]:
        """The owner's job count, the total job count, and the bytes in use."""
        [(own, total, size)] = self._select(_SELECT_USAGE, owner)
        return own, total, size

    def unfinished(self) -> list[Row]:
        with self.transaction() as sql:
            rows = (_parse_row(*columns) for columns in sql.execute(f"{_SELECT_ROWS} ORDER BY number"))
            return [row for row in rows if not row.is_corrupted and not row.job.HasField("end_time")]

    def read_part(self, name: str, part: Part) -> bytes:
        found = self._select("SELECT data FROM parts WHERE name = ? AND part = ?", name, part.value)
        if not found or (data := _strip_checksum(found[0][0], name, part)) is None:
            raise StoreCorrupted(_describe_corruption(name, part))
        return data

    def checkpoint_keys(self, name: str) -> set[bytes]:
        return {key for (key,) in self._select("SELECT key FROM ledger WHERE name = ?", name)}

    def read_checkpoint(self, name: str, key: bytes) -> Checkpoint | None:
        """A corrupted checkpoint counts as missing, since its fights can be played again."""
        found = self._select("SELECT data FROM ledger WHERE name = ? AND key = ?", name, key)
        data = _strip_checksum(found[0][0], name, key.hex()) if found else None
        return (int.from_bytes(data[:8]), data[8:]) if data else None

    def _rows(self, condition: str, *values: object) -> list[Row]:
        return [_parse_row(*columns) for columns in self._select(f"{_SELECT_ROWS} {condition}", *values)]

    def _select(self, query: str, *values: object) -> list[Any]:
        with self.transaction() as sql:
            return sql.execute(query, values).fetchall()


def _describe_corruption(name: str, part: str) -> str:
    return f"the stored {part} of {name} is damaged; other jobs are not affected, so submit this one again"


def _parse_row(number: int, name: str, owner: str, request_id: str | None, blob: object) -> Row:
    if (data := _strip_checksum(blob, name, owner, request_id or "")) is None:
        failed = Job(name=str(name), state=JOB_STATE_FAILED, error=_describe_corruption(name, "record"))
        return Row(number, owner, failed, is_corrupted=True)
    return Row(number, owner, Job.FromString(data))


def _encode_job(owner: str, job: Job) -> bytes:
    return _add_checksum(job.SerializeToString(), job.name, owner, job.request_id)


def _put_parts(sql: sqlite3.Connection, name: str, parts: Mapping[Part, bytes]) -> None:
    for part, data in parts.items():
        sql.execute("REPLACE INTO parts VALUES (?, ?, ?)", (name, part.value, _add_checksum(data, name, part)))


def _add_checksum(data: bytes, *location: str) -> bytes:
    checksum = hashlib.sha256("".join(f"{item}\0" for item in location).encode())
    checksum.update(data)
    return checksum.digest()[:_CHECKSUM_BYTES] + data


def _strip_checksum(blob: object, *location: str) -> bytes | None:
    if not isinstance(blob, bytes):
        return None
    data = blob[_CHECKSUM_BYTES:]
    return data if _add_checksum(data, *location) == blob else None
