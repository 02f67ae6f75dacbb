"""The bounds and the pace of jobs."""

from typing import Final, NamedTuple

REQUEST_ID_LENGTH: Final = 128
PAGE_SIZE: Final = 50
MOST_PAGE_SIZE: Final = 500

UNFINISHED: Final = 100  # For one owner.

AT_ONCE: Final = 4
TURN_SECONDS: Final = 2.0  # The least that a job plays before it gives way to a newer one.
SAVE_SECONDS: Final = 1.0
RETRY_SECONDS: Final = 2.0  # After a crew was lost.
REPORT_SECONDS: Final = 0.1
SMALL_RESULT_BYTES: Final = 100_000  # One that may go with every report.


class Quota(NamedTuple):
    """What the store may hold."""

    jobs: int  # For one owner.
    size: int  # In bytes.
