"""Fuzz Fracas for a while. Any outcome but a response or `InvalidInput` is a finding, and makes the exit code 1."""

import argparse
import contextlib
import faulthandler
import itertools
import resource
import sys
import time
from collections.abc import Iterator

import grpc

from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel.compiler import loader
from tools.fuzz import corpus
from tools.fuzz.fuzzer import OUTCOMES, Fuzzer
from tools.fuzz.server_targets import server_targets
from tools.fuzz.targets import Target, in_process_targets
from tools.local_server import local_server

_MAX_BYTES = 16 << 30  # Records reserve far more than they touch.
_HANG_SECONDS, _MAX_POLL_GAP_SECONDS = 60, 0.5


def main() -> int:
    parser = argparse.ArgumentParser("python -m tools.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help="as in the table that a run prints; default: all")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--server", action="store_true", help="start a server, and call it over gRPC")
    parser.add_argument("--case", type=int, help="try only the input with this number, and print it")
    flags = parser.parse_args()
    loader.load()
    corpus.known_values()  # Fill its cache before any input is timed.
    resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))
    faulthandler.enable()
    with _open_targets(flags.server) as targets:
        if unknown := set(flags.targets) - targets.keys():
            parser.error(f"there is no target {min(unknown)}; the targets are {', '.join(targets)}")
        fuzzer, names = Fuzzer(targets, flags.seed, _MAX_POLL_GAP_SECONDS), flags.targets or list(targets)
        for name, number in _schedule_cases(names, flags.seconds) if flags.case is None else [(names[0], flags.case)]:
            if sys.stderr.isatty():  # If the process crashes, this line identifies the input.
                print(f"\r\x1b[K{name} --case {number}\r", end="", file=sys.stderr)
            faulthandler.dump_traceback_later(_HANG_SECONDS, exit=not flags.server)
            fuzzer.attempt(name, number)
        faulthandler.cancel_dump_traceback_later()
    _print_report(fuzzer, f"--seed {flags.seed}{' --server' * flags.server}", in_full=flags.case is not None)
    return bool(fuzzer.findings)


@contextlib.contextmanager
def _open_targets(with_server: bool) -> Iterator[dict[str, Target]]:
    if with_server:
        options = [("grpc.max_receive_message_length", -1)]
        with local_server("--threads", "1") as server, grpc.insecure_channel(server.address, options) as channel:
            yield server_targets(server, channel)
    else:
        with ThreadPool(1) as workers:
            yield in_process_targets(workers)


def _schedule_cases(names: list[str], seconds: float) -> Iterator[tuple[str, int]]:
    """Each target gets the same share of the time."""
    spent, numbers = dict.fromkeys(names, 0.0), {name: itertools.count() for name in names}
    while sum(spent.values()) < seconds:
        name, began = min(names, key=spent.__getitem__), time.monotonic()
        yield name, next(numbers[name])
        spent[name] += time.monotonic() - began


def _print_report(fuzzer: Fuzzer, flags: str, in_full: bool) -> None:
    for finding in fuzzer.findings.values():
        print(f"python -m tools.fuzz {finding.target} {flags} --case {finding.number}\n{finding.cause}")
        if in_full:
            print(finding.input_data)
    print(" " * 16, *(f"{outcome:>9}" for outcome in OUTCOMES))
    for name, counts in fuzzer.counts.items():
        print(f"{name:16}", *(f"{counts[outcome]:9,}" for outcome in OUTCOMES))
    print(f"{sum(counts.total() for counts in fuzzer.counts.values()):,} inputs, {len(fuzzer.findings)} findings")


if __name__ == "__main__":
    sys.exit(main())
