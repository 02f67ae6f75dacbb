"""Measures a call of `fracas_sim.estimate` for one `tactical` fight of the ambush, as a program's own search makes it.

    python -m benchmarks.calls [CHECKOUT]

With the path of another checkout, it also times that one on the same positions, in short, interleaved runs.
"""

import contextlib
import os
import pickle
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, cast

import fracas_sim
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.formats.writer import write_scenario

ROOT = Path(__file__).resolve().parent.parent
RUNS, CALLS_PER_RUN = 15, 40

_SOURCE_FOLDERS = "sim", "protos"
_TIMER = """
import pickle, sys, time, fracas_sim
from fracas.v1.scenario_pb2 import Scenario
while positions := pickle.load(sys.stdin.buffer):
    positions = [Scenario.FromString(one) if isinstance(one, bytes) else one for one in positions]
    wall, cpu = time.perf_counter(), time.process_time()
    for position in positions:
        fracas_sim.estimate(position, fights=1)
    print(time.perf_counter() - wall, time.process_time() - cpu, flush=True)
"""

Timer = Callable[[Sequence[bytes | str]], list[float]]


def positions(changed: int, rng: random.Random) -> Iterator[Scenario]:
    """The ambush in progress. From each position to the next, that many of its ten combatants move and change."""
    start, scenario = fracas_sim.load_scenario(ROOT / "examples/ambush.yaml"), Scenario(name="A position")
    for given in start.sides:
        side = scenario.sides.add(name=given.name, tactics=Tactics(style=Tactics.STYLE_TACTICAL))
        for member in given.members:
            for number in range(max(1, member.count)):
                side.members.append(member)
                side.members[-1].ClearField("count")
                side.members[-1].name += f" {number + 1}" * (member.count > 1)
    members = [member for side in scenario.sides for member in side.members]
    scenario.progress.order.extend(member.name for member in members)
    changing = members
    while True:
        for member in changing:
            _change(member, rng)
        scenario.progress.round, scenario.progress.next = rng.randint(1, 5), rng.choice(members).name
        yield scenario
        changing = rng.sample(members, changed)


def _change(member: Member, rng: random.Random) -> None:
    member.at.x, member.at.y = rng.randrange(30), rng.randrange(30)
    member.state.health_lost, member.state.bonus_ap = rng.randrange(member.health), rng.randrange(4)
    if member.HasField("bullets"):
        member.bullets = rng.randrange(13)
    if member.HasField("armour"):
        member.armour.durability = rng.randint(1, 6)


@contextlib.contextmanager
def timer(checkout: Path) -> Iterator[Timer]:
    """Times calls in a process that imports that checkout. It returns seconds a call: by the clock, and of CPU."""
    paths = os.pathsep.join(str(checkout.resolve() / folder) for folder in _SOURCE_FOLDERS)
    env, pipe = {**os.environ, "PYTHONPATH": paths}, subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", _TIMER], stdin=pipe, stdout=pipe, env=env) as process:
        requests, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

        def time_calls(sources: Sequence[bytes | str]) -> list[float]:
            pickle.dump(sources, requests)
            requests.flush()
            return [float(seconds) / len(sources) for seconds in answers.readline().split()]

        yield time_calls
        time_calls([])


def measure(checkouts: list[Path]) -> None:
    rng = random.Random(1)
    same = next(positions(0, rng)).SerializeToString()
    cases: dict[str, Iterator[bytes | str]] = {
        "a message, with all ten changed": map(Scenario.SerializeToString, positions(10, rng)),
        "a message, with two changed": map(Scenario.SerializeToString, positions(2, rng)),
        "a text, with all ten changed": map(write_scenario, positions(10, rng)),
        "a text, with two changed": map(write_scenario, positions(2, rng)),
        "the same message again": iter(lambda: same, None),
    }
    with contextlib.ExitStack() as stack:
        timers = [stack.enter_context(timer(checkout)) for checkout in checkouts]
        for label, sources in cases.items():
            batches = ([next(sources) for _ in range(CALLS_PER_RUN)] for _ in range(1 + RUNS))
            _warm_up, *runs = ([time_calls(batch) for time_calls in timers] for batch in batches)
            print(f"{label:<33} {_describe(runs, 0)}; of CPU, {_describe(runs, 1)}", flush=True)


def _describe(runs: list[list[list[float]]], clock: int) -> str:
    ours, *others = ([seconds[clock] for seconds in checkout] for checkout in zip(*runs, strict=True))
    text = f"{1e3 * statistics.median(ours):.2f} ms"
    for theirs in others:
        ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
        text += f", {ratio:.2f} of {1e3 * statistics.median(theirs):.2f} ms"
    return text


if __name__ == "__main__":
    measure([ROOT, *map(Path, sys.argv[1:])])
