"""Checks one Dask worker's version, and submits tasks to it. All of this runs in the cluster's event loop."""

import asyncio
import contextlib
import logging
import operator
import pkgutil
import uuid
from collections.abc import Callable
from typing import Any

import distributed
from dask.task_spec import Task

from fracas_sim.errors import escape_unprintable
from fracas_sim.execution.checkpoints import fingerprint
from fracas_sim.kernel import ENGINE_VERSION

_SLOW_SECONDS = 5
_MAX_WAIT_SECONDS, _POLL_SECONDS = 5.0, 0.2  # For the scheduler to log why a worker stopped.
_log = logging.getLogger("fracas")


class WorkerUnavailable(Exception):
    """The worker has left, or the scheduler has. The task can go to another."""


class WorkerDied(WorkerUnavailable):
    """The worker died with the task, without shutting down."""


class RemoteError(Exception):
    """The task raised an error."""


class WorkerHandle:
    """Tasks are pinned to their worker, since Dask could otherwise give them to one that has not been checked."""

    def __init__(self, client: Any, address: str, threads: int, on_startup_death: Callable[[], None]) -> None:
        self._client, self.address, self.threads = client, address, threads
        self.is_ready, self.error, self.task_count = False, "", 0
        self.is_reserved = False  # For one task that must run alone.
        self._on_startup_death = on_startup_death
        self._gone = asyncio.get_running_loop().create_future()
        self._checking = asyncio.create_task(self._check())

    @property
    def is_gone(self) -> bool:
        return self._gone.done()

    def discard(self) -> None:
        """If the worker is still connected, it gets a new handle and is checked again."""
        self.is_ready = False
        if not self._gone.done():
            self._gone.set_result(None)

    async def call(self, name: str, *arguments: object) -> Any:
        """Call a function of `worker_tasks`. Only the standard library is pickled, so the scheduler needs no Fracas."""
        function = Task(None, pkgutil.resolve_name, f"fracas_sim.execution.dask.worker_tasks:{name}")
        return await self._run(operator.call, function, *arguments)

    async def has_same_source(self) -> bool:
        try:
            return bool(await self.call("source") == fingerprint().hex())
        except (WorkerUnavailable, RemoteError):
            return False

    async def _check(self) -> None:
        address = escape_unprintable(self.address)
        slow = "The worker at %s is busy, or is compiling the fight kernel. It joins when it can."
        notice = asyncio.get_running_loop().call_later(_SLOW_SECONDS, _log.warning, slow, address)
        try:
            if mismatch := await self._find_mismatch():
                self.error = escape_unprintable(f"the worker at {self.address} is refused: {mismatch}")
                _log.warning("T%s. Install the same Fracas there, and restart it.", self.error[1:])
            self.is_ready = not mismatch and not self.is_gone
        except WorkerDied:
            self._on_startup_death()
        except WorkerUnavailable:
            pass
        finally:
            notice.cancel()

    async def _find_mismatch(self) -> str:
        """The whole source must match: it decides what a scenario means and how sums are laid out."""
        source = fingerprint().hex()
        ours = f"this is engine version {ENGINE_VERSION}"
        try:
            version = await self._run(pkgutil.resolve_name, "fracas_sim.kernel:ENGINE_VERSION", keep=True)
            if version != ENGINE_VERSION:
                return f"it has engine version {version}, and {ours}"
            if (theirs := await self.call("source")) != source:
                return f"it has engine version {version} from source {theirs[:8]}, and {ours} from source {source[:8]}"
            await self.call("warm_up")  # Compiling in its first task would delay all the later results.
        except RemoteError as cause:
            return f"it cannot run Fracas ({cause}), and {ours}"
        return ""

    async def _run(self, function: Callable[..., Any], *arguments: object, keep: bool = False) -> Any:
        """While a result is kept, the scheduler puts all our tasks in one group. It never frees a group."""
        if self.is_gone or self._client.status != "running":
            self.discard()
            raise WorkerUnavailable
        future = self._client.submit(function, *arguments, key=f"fracas-{uuid.uuid4().hex}", workers=[self.address])
        # Never cancelled, since Dask fetches several results as one. It ends when the future is released.
        result = asyncio.ensure_future(future)
        result.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        self.task_count += 1
        try:
            await asyncio.wait([result, self._gone], return_when=asyncio.FIRST_COMPLETED)
            error = result.exception() if result.done() and not result.cancelled() else WorkerUnavailable()
            if error is None:
                return result.result()
            if future.status == "error" and not isinstance(error, WorkerUnavailable | distributed.KilledWorker):
                raise RemoteError(f"{type(error).__name__}: {error}")
            self.discard()
        finally:
            self.task_count -= 1
            if keep:
                self._gone.add_done_callback(lambda _: future.release())
            else:
                future.release()
        raise WorkerDied if await _died_with_task(self._client, self.address, future.key) else WorkerUnavailable


async def _died_with_task(client: Any, address: str, key: str) -> bool:
    """Whether a stopped worker died with this task, by the scheduler's event log. False if that cannot be read.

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
