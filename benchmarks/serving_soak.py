"""A soak: callers of every kind, many of them rude, and what the server holds whenever they have left."""

import asyncio
import random
import re
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple, Self

import grpc

from benchmarks.serving_callers import Caller
from fracas_client._statuses import retry_delay
from tools.local_server import LocalServer, local_server

CALLERS = 8
LAPS = 12
REST_SECONDS = 1


class Vitals(NamedTuple):
    megabytes: float
    threads: int
    files: int

    @classmethod
    def of(cls, server: LocalServer) -> Self:
        process = Path(f"/proc/{server.process.pid}")
        resident = re.findall(r"VmRSS:\s*(\d+)", (process / "status").read_text())[0]
        return cls(int(resident) / 1024, *(len(list((process / part).iterdir())) for part in ("task", "fd")))

    @classmethod
    def least(cls, readings: list[Self]) -> Self:
        return cls._make(map(min, zip(*readings, strict=True)))

    def __str__(self) -> str:
        return f"{self.megabytes:.1f} MB, {self.threads} threads, {self.files} open files"


# In the second half. Pools and caches fill in the first, and gRPC starts and ends a few threads as it likes.
MOST_GROWTH = Vitals(megabytes=8, threads=4, files=0)


def soak(seconds: float) -> list[tuple[bool, str]]:
    """Each finding, after whether it is good."""
    done, surprises, readings = Counter[str](), Counter[str](), []
    with local_server("--http", "127.0.0.1:0") as server:
        for lap in range(1, LAPS + 1):
            asyncio.run(_crowd(server, seconds / LAPS, lap, done, surprises))
            time.sleep(REST_SECONDS)
            readings.append(Vitals.of(server))
            print(f"  lap {lap}: {readings[-1]}, after {done.total():,} visits", flush=True)
        tracebacks = [number for number, line in enumerate(server.log) if "Traceback" in line]
        for number in tracebacks[:1]:
            print("".join(server.log[max(0, number - 1) : number + 40]))
    print("  " + ", ".join(f"{name} {count:,}" for name, count in sorted(done.items())))
    # What the allocator keeps swings by tens of megabytes, but only a leak raises the least of several readings.
    start, middle, end = (Vitals.least(readings[last - 3 : last]) for last in (3, LAPS // 2, LAPS))
    print(f"  start: {start}\n  middle: {middle}\n  end: {end}")
    findings = [(not surprises, f"{surprises.total()} visits ended unexpectedly {dict(surprises) or ''}".rstrip())]
    findings.append((not tracebacks, f"{len(tracebacks)} tracebacks in the server's log"))
    for name, before, after, most in zip(Vitals._fields, middle, end, MOST_GROWTH, strict=True):
        findings.append(
            (after - before <= most, f"{name} changed by {after - before:+.3g} in the second half (at most {most})")
        )
    return findings


async def _crowd(server: LocalServer, seconds: float, seed: int, done: Counter[str], surprises: Counter[str]) -> None:
    end, http = time.monotonic() + seconds, server.wait_for(r"serving .*\bhttp=(\S+)")[1]

    async def keep_calling(dice: random.Random) -> None:
        caller = Caller(server.address, http, dice)
        async with caller.client:
            while time.monotonic() < end:
                visit = dice.choice(caller.visits)
                try:
                    await asyncio.wait_for(visit(), 60)
                    done[visit.__name__] += 1
                except grpc.RpcError as error:
                    if retry_delay(error) is None:
                        surprises[f"{visit.__name__}: {error.code().name}: {error.details()}"] += 1
                    else:
                        done["refused"] += 1
                except Exception as error:
                    surprises[f"{visit.__name__}: {error!r}"] += 1

    await asyncio.gather(*(keep_calling(random.Random(f"{seed} {number}")) for number in range(CALLERS)))
