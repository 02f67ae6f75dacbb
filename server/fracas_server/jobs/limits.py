"""Limits and intervals for jobs."""

from typing import Final, NamedTuple

MAX_REQUEST_ID_LENGTH: Final = 128
DEFAULT_PAGE_SIZE: Final = 50
MAX_PAGE_SIZE: Final = 500

MAX_UNFINISHED: Final = 100  # For one owner.

MAX_RUNNING: Final = 4
MIN_QUANTUM_SECONDS: Final = 2.0  # How long a job runs, at least, before it yields to a newer one.
SAVE_SECONDS: Final = 1.0
RETRY_SECONDS: Final = 2.0  # After the backend or the store fails.
REPORT_SECONDS: Final = 0.1
SMALL_RESULT_BYTES: Final = 100_000  # A smaller result is sent with every progress report.


class Quota(NamedTuple):
    jobs: int  # Stored jobs, for one owner.
    size: int  # Of the whole store, in bytes.
