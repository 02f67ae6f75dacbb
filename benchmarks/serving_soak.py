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
REST_SECONDS = 2


class Vitals(NamedTuple):
    megabytes: float
    threads: int
    files: int

    @classmethod
    def of(cls, server: LocalServer) -> Self:
        process = Path(f"/proc/{server.process.pid}")
        resident = re.findall(r"VmRSS:\s*(\d+)", (process / "status").read_text())[0]
        return cls(int(resident) / 1024, *(len(list((process / part).iterdir())) for part in ("task", "fd")))


# In the second half. Pools and caches fill in the first, and gRPC starts and ends a few threads as it likes.
MOST_GROWTH = Vitals(megabytes=8, threads=4, files=0)


def soak(seconds: float) -> list[tuple[bool, str]]:
    """Each finding, after whether it is good."""
    done, surprises, readings = Counter[str](), Counter[str](), []
    with local_server() as server:
        for seed, (name, share) in enumerate([("start", 0.1), ("middle", 0.5), ("end", 0.5)]):  # It warms up first.
            asyncio.run(_crowd(server, share * seconds, seed, done, surprises))
            time.sleep(REST_SECONDS)
            readings.append(now := Vitals.of(server))
            held = f"{now.megabytes:.1f} MB, {now.threads} threads, {now.files} open files"
            print(f"  {name}: {held}, after {done.total():,} visits", flush=True)
        tracebacks = sum("Traceback" in line for line in server.log)
    print("  " + ", ".join(f"{name} {count:,}" for name, count in sorted(done.items())))
    findings = [(not surprises, f"{surprises.total()} visits ended unexpectedly {dict(surprises) or ''}".rstrip())]
    findings.append((not tracebacks, f"{tracebacks} tracebacks in the server's log"))
    for name, middle, end, most in zip(Vitals._fields, readings[1], readings[2], MOST_GROWTH, strict=True):
        findings.append(
            (end - middle <= most, f"{name} changed by {end - middle:+.3g} in the second half (at most {most})")
        )
    return findings


async def _crowd(server: LocalServer, seconds: float, seed: int, done: Counter[str], surprises: Counter[str]) -> None:
    end = time.monotonic() + seconds

    async def keep_calling(dice: random.Random) -> None:
        caller = Caller(server.address, dice)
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
