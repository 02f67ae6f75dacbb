"""One Dask worker: checking it, and giving it tasks. All of this runs in the cluster's event loop."""

import asyncio
import logging
import operator
import pkgutil
import uuid
from collections.abc import Callable
from typing import Any

import distributed
from dask.task_spec import Task

from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.run.ledger import fingerprint
from fracas_sim.run.worker_events import died_with_task
from fracas_sim.scenario.problems import plain

_SLOW_SECONDS = 5
_log = logging.getLogger("fracas")


class Gone(Exception):
    """The worker has left, or the scheduler has. The task can go to another."""


class WorkerDied(Gone):
    """The worker died with the task, without shutting down."""


class Failed(Exception):
    """The task raised an error."""


class Hand:
    """Tasks are pinned to their worker, since Dask would give them as gladly to one that we have not checked."""

    def __init__(self, client: Any, address: str, threads: int, on_startup_death: Callable[[], None]) -> None:
        self._client, self.address, self.threads = client, address, threads
        self.is_ready, self.refusal, self.tasks = False, "", 0
        self.is_reserved = False  # For one task that must run alone.
        self._on_startup_death = on_startup_death
        self._gone = asyncio.get_running_loop().create_future()
        self._checking = asyncio.create_task(self._admit())

    @property
    def is_gone(self) -> bool:
        return self._gone.done()

    def dismiss(self) -> None:
        """If it is still there, it will be met as a stranger and checked again."""
        self.is_ready = False
        if not self._gone.done():
            self._gone.set_result(None)

    async def call(self, name: str, *arguments: object) -> Any:
        """A function of `remote`. Only the standard library is pickled, so the scheduler needs no Fracas."""
        function = Task(None, pkgutil.resolve_name, f"fracas_sim.run.remote:{name}")
        return await self._run(operator.call, function, *arguments)

    async def has_our_source(self) -> bool:
        try:
            return bool(await self.call("source") == fingerprint().hex())
        except (Gone, Failed):
            return False

    async def _admit(self) -> None:
        slow = f"The worker at {plain(self.address)} is busy, or is compiling the fight kernel. It joins when it can."
        notice = asyncio.get_running_loop().call_later(_SLOW_SECONDS, _log.warning, slow)
        try:
            if fault := await self._find_fault():
                self.refusal = plain(f"the worker at {self.address} is refused: {fault}")
                _log.warning("T%s. Install the same Fracas there, and restart it.", self.refusal[1:])
            self.is_ready = not fault and not self.is_gone
        except WorkerDied:
            self._on_startup_death()
        except Gone:
            pass
        finally:
            notice.cancel()

    async def _find_fault(self) -> str:
        """The whole source must match: it decides what a scenario means and how sums are laid out."""
        source = fingerprint().hex()
        ours = f"this is engine version {ENGINE_VERSION}"
        try:
            version = await self._run(pkgutil.resolve_name, "fracas_sim.kernel:ENGINE_VERSION", keep=True)
            if version != ENGINE_VERSION:
                return f"it has engine version {version}, and {ours}"
            if (theirs := await self.call("source")) != source:
                return f"it has engine version {version} from source {theirs[:8]}, and {ours} from source {source[:8]}"
            await self.call("warm_up")  # Compiling in its first bundle would hold up the results of all the rest.
        except Failed as cause:
            return f"it cannot run Fracas ({cause}), and {ours}"
        return ""

    async def _run(self, function: Callable[..., Any], *arguments: object, keep: bool = False) -> Any:
        """While a result is kept, the scheduler books all our tasks to one group. It never forgets a group."""
        if self.is_gone or self._client.status != "running":
            self.dismiss()
            raise Gone
        future = self._client.submit(function, *arguments, key=f"fracas-{uuid.uuid4().hex}", workers=[self.address])
        # Never cancelled, since Dask fetches several results as one. It ends when the future is released.
        result = asyncio.ensure_future(future)
        result.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        self.tasks += 1
        try:
            await asyncio.wait([result, self._gone], return_when=asyncio.FIRST_COMPLETED)
            error = result.exception() if result.done() and not result.cancelled() else Gone()
            if error is None:
                return result.result()
            if future.status == "error" and not isinstance(error, Gone | distributed.KilledWorker):
                raise Failed(f"{type(error).__name__}: {error}")
            self.dismiss()
        finally:
            self.tasks -= 1
            if keep:
                self._gone.add_done_callback(lambda _: future.release())
            else:
                future.release()
        raise WorkerDied if await died_with_task(self._client, self.address, future.key) else Gone
