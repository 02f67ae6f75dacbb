"""Tells a Dask worker that died from one that was shut down, by the scheduler's log of events."""

import asyncio
import contextlib
from typing import Any

_MAX_WAIT_SECONDS = 5.0
_POLL_SECONDS = 0.2


async def died_with_task(client: Any, address: str, key: str) -> bool:
    """For a worker that has stopped running. False if the scheduler cannot say.

    A worker that is short of memory pauses, and we take its tasks back. If it dies soon after, they count as its own.
    """
    with contextlib.suppress(Exception):  # A lost scheduler fails in many ways.
        async with asyncio.timeout(_MAX_WAIT_SECONDS):
            while True:
                status, removal = _last_state(await client.get_events(address))
                if status.startswith("closing"):
                    return False
                if removal is not None:
                    return not removal["expected"] and (status == "paused" or key in removal["processing-tasks"])
                if status != "paused":
                    return False
                await asyncio.sleep(_POLL_SECONDS)
    return False


def _last_state(events: list[tuple[float, Any]]) -> tuple[str, dict[str, Any] | None]:
    """The status of the last worker to have the address, and the event of its removal."""
    status, removal = "running", None
    for _time, event in events:
        match event:
            case {"action": "add-worker"}:
                status, removal = "running", None
            case {"action": "worker-status-change"}:
                status = event["status"]
            case {"action": "remove-worker"}:
                removal = event
    return status, removal
