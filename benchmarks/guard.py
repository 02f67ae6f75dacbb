"""Fail if the kernel has become much slower, its play worse, or its results different without a new engine version.

With --record, write the measurement to recorded.json instead.
"""

import hashlib
import json
import sys
from typing import NamedTuple

import fracas_sim
from benchmarks.probes.close_fights import stored_fights
from benchmarks.probes.exploits import probe_exploits
from benchmarks.probes.gifts import probe_gifts
from benchmarks.probes.speed import Speed, probe_speed
from benchmarks.scenarios import RULESETS, ambush, everything
from benchmarks.timing import HERE, compare_with_c
from fracas.v1.estimate_pb2 import Mean
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel import ENGINE_VERSION

RECORDED = HERE / "recorded.json"
MIN_SPEED = 0.75  # As a fraction of the recorded ratio. Noise and other processors move the ratio by about a tenth.
MAX_ATTEMPTS = 3  # Another process can slow one whole comparison. A real regression slows them all.


class Measurement(NamedTuple):
    engine_version: int
    checksum: str
    ratio: float
    tactical_ratio: float
    estimate_cost: int


def checksum() -> str:
    """It covers every style and feature in every ruleset, and hashes only counts and sums, which are exact."""
    digest, styles = hashlib.sha256(), (None, Tactics.STYLE_TACTICAL, Tactics.STYLE_ADAPTIVE, Tactics.STYLE_RANDOM)
    for rules in RULESETS:
        runs = [(ambush(style=style, rules=rules), 10_000) for style in styles]
        runs += [(everything(rules), 10_000), (ambush(style=Tactics.STYLE_LOOKAHEAD, rules=rules), 4)]
        for scenario, fights in runs:
            estimate = fracas_sim.estimate(scenario, fights=fights, seed=1)
            metrics = [estimate.rounds.mean, *(side.win.value for side in estimate.sides)]
            for member in (member for side in estimate.sides for member in side.members):
                means = [value.mean for _field, value in member.ListFields() if isinstance(value, Mean)]
                metrics += [member.down.value, member.dead.value, *filter(None, means)]
            digest.update(repr(metrics).encode())
    return digest.hexdigest()[:16]


def find_regressions(recorded: Measurement, found: Measurement, *, recording: bool = False) -> list[str]:
    if found.engine_version == recorded.engine_version and found.checksum != recorded.checksum:
        return ["Results have changed. If that is intended, raise ENGINE_VERSION and run `make record`."]
    if recording:
        return []
    if found.engine_version != recorded.engine_version:
        return ["The engine version is new: run `make record`."]
    return find_slowdowns(recorded, found)


def find_slowdowns(recorded: Measurement, found: Measurement) -> list[str]:
    speed = Speed(found.tactical_ratio, found.estimate_cost)
    slowdowns = speed.failures(MIN_SPEED * recorded.tactical_ratio, recorded.estimate_cost / MIN_SPEED)
    if found.ratio < MIN_SPEED * recorded.ratio:
        slowdowns += [f"Too slow: {found.ratio:.2f} x C is under {MIN_SPEED:.0%} of the recorded {recorded.ratio:.2f}."]
    return slowdowns


def main() -> None:
    recording, recorded = "--record" in sys.argv, Measurement(**json.loads(RECORDED.read_text()))
    fights = {name: scenario for name, scenario in stored_fights().items() if name.endswith("-0")}  # One per ruleset.
    results, exploits, gifts = checksum(), probe_exploits(fights), probe_gifts(fights)
    for _ in range(MAX_ATTEMPTS):
        ratio = round(compare_with_c(ambush(), fights=100_000, runs=21).ratio, 2)
        found = Measurement(ENGINE_VERSION, results, ratio, *probe_speed(fights))
        if not find_slowdowns(recorded, found):
            break
    print(exploits, gifts, sep="\n")
    print(f"Recorded: {recorded}\nFound:    {found}")
    if regressions := find_regressions(recorded, found, recording=recording) + exploits.failures() + gifts.failures():
        sys.exit("\n".join(regressions))
    if recording:
        RECORDED.write_text(json.dumps(found._asdict(), indent=2) + "\n")


if __name__ == "__main__":
    main()
