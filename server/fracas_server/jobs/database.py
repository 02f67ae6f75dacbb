"""The job store's SQLite file: validated on opening, locked by one server, and with readable error messages."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"Frcs")
SCHEMA_VERSION = 1

# Every blob has a checksum. Large ones have their own tables, so that saving a job's progress does not rewrite them.
# `ledger` holds the checkpoints.
_SCHEMA = (
    """CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    request_id TEXT,
    job BLOB NOT NULL, -- A Job without its result.
    UNIQUE (owner, request_id)
)""",
    "CREATE INDEX jobs_by_owner ON jobs (owner, number)",
    """CREATE TABLE parts (
    name TEXT NOT NULL,
    part TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (name, part)
)""",
    """CREATE TABLE ledger (
    name TEXT NOT NULL,
    key BLOB NOT NULL,
    data BLOB NOT NULL, -- Where the sums stop, in 8 bytes, and then the sums.
    PRIMARY KEY (name, key)
)""",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
_MAGIC = b"SQLite format 3\0"
_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",
    "secure_delete = OFF",  # Otherwise deleting a job would need as much free disk as the job takes.
    "journal_size_limit = 4194304",
)


class StoreError(Exception):
    """The store cannot be used. Nothing in it has changed."""


class StoreFull(StoreError):
    pass


class StoreCorrupted(StoreError):
    pass


class Database:
    """One connection, shared under a lock. With a rollback journal, all committed data is in the one file."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        with self._translating_errors():
            self._check_header()
            self._sql = sqlite3.connect(path.absolute(), timeout=0.2, isolation_level=None, check_same_thread=False)
        self._sql.text_factory = lambda text: text.decode(errors="replace")  # So one bad row affects no others.
        try:
            self._lock_and_initialise()
        except BaseException:
            self._sql.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._sql.close()

    @contextlib.contextmanager
    def transaction(self, kind: str = "") -> Iterator[sqlite3.Connection]:
        """All writes are on disk when it ends, or else none are."""
        with self._lock, self._translating_errors(), self._sql:
            self._sql.execute(f"BEGIN {kind}")
            yield self._sql

    def _check_header(self) -> None:
        """Runs before SQLite sees the file, since merely opening another program's database can write to it."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.exists():
            self._path.touch(0o600)
        if not self._path.is_file():
            raise StoreError(f"the job store {self._path} is not a file")
        with self._path.open("rb") as file:
            header = file.read(100)
        if header and (len(header) < 100 or not header.startswith(_MAGIC)):
            raise StoreCorrupted(f"{self._path} is not a job store, or is damaged; it has been left as it is")
        if header and int.from_bytes(header[68:72]) != APPLICATION_ID:
            raise StoreError(f"{self._path} is another program's database, and not a job store")

    def _lock_and_initialise(self) -> None:
        with self._translating_errors():
            for setting in _PRAGMAS:
                self._sql.execute(f"PRAGMA {setting}")
        with self.transaction("EXCLUSIVE") as sql:
            sql.execute("PRAGMA locking_mode = EXCLUSIVE")  # Holds the lock for the life of the process.
            if sql.execute("PRAGMA application_id").fetchone()[0]:
                self._check_contents()
            else:
                for statement in *_SCHEMA, f"PRAGMA user_version = {SCHEMA_VERSION}":
                    sql.execute(statement)
        with contextlib.suppress(StoreFull), self.transaction() as sql:  # Results can be read from a full disk.
            sql.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")  # Only a write shows that the folder is read-only.

    def _check_contents(self) -> None:
        pragmas = "user_version", "page_count", "page_size"
        version, pages, page_size = (self._sql.execute(f"PRAGMA {pragma}").fetchone()[0] for pragma in pragmas)
        if version > SCHEMA_VERSION:
            raise StoreError(
                f"the job store {self._path} is from a newer Fracas, with schema version {version} where this one "
                f"reads up to {SCHEMA_VERSION}; upgrade Fracas"
            )
        if self._path.stat().st_size < pages * page_size:
            raise self._corruption_error("it is truncated")
        if (verdict := self._sql.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise self._corruption_error(verdict.splitlines()[-1])
        self._sql.execute("SELECT 1 FROM jobs, parts, ledger LIMIT 0")

    def _corruption_error(self, detail: object) -> StoreCorrupted:
        return StoreCorrupted(f"the job store {self._path} is damaged ({detail}); it has been left as it is")

    @contextlib.contextmanager
    def _translating_errors(self) -> Iterator[None]:
        store = f"the job store {self._path}"
        try:
            yield
        except OSError as error:
            raise StoreError(f"{store} cannot be opened: {error.strerror}") from error
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0)
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):  # A quota gives IOERR_WRITE.
                raise StoreFull(f"{store} cannot be written: its disk is full, over a quota or failing") from error
            match code & 0xFF:
                case sqlite3.SQLITE_BUSY:
                    raise StoreError(f"{store} is in use by another server or program") from error
                case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                    raise StoreError(f"{store} cannot be written: it or its folder is read-only") from error
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_ERROR:
                    raise self._corruption_error(error) from error
            raise StoreError(f"{store} failed: {error}") from error
