"""The blocking client. It runs the coroutines of `Calls` over a channel that blocks, with no event loop or thread."""

import inspect
import os
import sys
import types
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from typing import Concatenate, ParamSpec, Self, TypeVar, get_args, get_origin

from fracas_client._calls import Calls
from fracas_client._credentials import ChannelConfig
from fracas_client._retry import DEFAULT_RETRIES
from fracas_client._sync.channel import BlockingChannel
from fracas_sim.addresses import DEFAULT_ADDRESS

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])


def _run(start: Callable[[], Awaitable[T]]) -> T:
    """The result of an awaitable that never suspends."""
    # An event loop that is running in this thread would adopt our async generators, and close them when it stops.
    hooks = sys.get_asyncgen_hooks()
    try:
        sys.set_asyncgen_hooks(None, None)
        next(start().__await__())
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        sys.set_asyncgen_hooks(*hooks)
    raise AssertionError("a blocking call suspended")


def _iterate(stream: AsyncGenerator[T, None]) -> Iterator[T]:
    try:
        while True:
            yield _run(stream.__anext__)
    except StopAsyncIteration:
        return
    finally:
        _run(stream.aclose)


def _copy_metadata(call: F, method: Callable[..., object]) -> F:
    """For `help` and `inspect`. Unlike `functools.wraps`, it leaves no trace that `method` is asynchronous."""
    signature = inspect.signature(method)
    returns = signature.return_annotation
    if get_origin(returns) is AsyncGenerator:
        returns = types.GenericAlias(Iterator, get_args(returns)[0])
    call.__name__, call.__qualname__, call.__doc__ = method.__name__, f"Client.{method.__name__}", method.__doc__
    call.__annotations__ = method.__annotations__ | {"return": returns}
    vars(call)["__signature__"] = signature.replace(return_annotation=returns)
    return call


def _blocking(method: Callable[Concatenate[Calls, P], Awaitable[T]]) -> Callable[Concatenate["Client", P], T]:
    def call(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _run(lambda: method(self._calls, *args, **kwargs))

    return _copy_metadata(call, method)


def _blocking_stream(
    method: Callable[Concatenate[Calls, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate["Client", P], Iterator[T]]:
    def call(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        return _iterate(method(self._calls, *args, **kwargs))

    return _copy_metadata(call, method)


class Client:
    """A connection to a server, which threads may share.

    A scenario is a `Scenario`, the text of a file, or a `pathlib.Path`. Each call takes a `timeout` in seconds, after
    which the server stops too. Invalid input raises `InvalidInput`, and any other failure raises `grpc.RpcError`.
    A streaming method returns an iterator, and dropping that closes the stream.

    A server at `tls://HOST:PORT` is verified against the system's certificate authorities, or those in the file `ca`.
    A `token` is sent unencrypted only to this machine, or to `plaintext://HOST:PORT`. A call that a busy server rejects
    is retried after the delay that the server asks for, up to `retries` times and within its timeout.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        retries: int = DEFAULT_RETRIES,
    ) -> None:
        self._calls = Calls(BlockingChannel(ChannelConfig(address, token, ca), retries))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    close = _blocking(Calls.close)
    estimate = _blocking(Calls.estimate)
    stream_estimate = _blocking_stream(Calls.stream_estimate)
    batch_estimate = _blocking(Calls.batch_estimate)
    validate = _blocking(Calls.validate)
    replay = _blocking_stream(Calls.replay)
    export_turn = _blocking(Calls.export_turn)
    replay_day = _blocking_stream(Calls.replay_day)
    advise = _blocking(Calls.advise)
    review = _blocking(Calls.review)
    export_observation = _blocking(Calls.export_observation)
    generate_parties = _blocking(Calls.generate_parties)
    odds = _blocking(Calls.odds)
    play_tournament = _blocking(Calls.play_tournament)
    play_match = _blocking(Calls.play_match)
    appraise_gear = _blocking(Calls.appraise_gear)
    import_map = _blocking(Calls.import_map)
    list_rulesets = _blocking(Calls.list_rulesets)
    list_bestiaries = _blocking(Calls.list_bestiaries)
    server_info = _blocking(Calls.server_info)
    run_study = _blocking(Calls.run_study)
    stream_study = _blocking_stream(Calls.stream_study)
    submit_job = _blocking(Calls.submit_job)
    get_job = _blocking(Calls.get_job)
    watch_job = _blocking_stream(Calls.watch_job)
    list_jobs = _blocking(Calls.list_jobs)
    cancel_job = _blocking(Calls.cancel_job)
    delete_job = _blocking(Calls.delete_job)
