"""Fail if the kernel has become much slower, its play worse, or its results different without a new engine version.

With --record, write the measurement to recorded.json instead.
"""

import hashlib
import json
import sys
from collections.abc import Mapping
from typing import NamedTuple

import fracas_sim
from benchmarks.probes.close_fights import FIGHTS, stored_fights
from benchmarks.probes.exploits import probe_exploits
from benchmarks.probes.gifts import probe_gifts
from benchmarks.probes.speed import probe_speed
from benchmarks.scenarios import RULESETS, ambush, everything
from benchmarks.timing import HERE, compare_with_c, print_rows
from fracas.v1.estimate_pb2 import Mean
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.compiler import link, loader

RECORDED = HERE / "recorded.json"
MIN_SPEED = 0.75  # As a fraction of the recorded ratio. Noise and like processors move the ratio by about a tenth.
MAX_ATTEMPTS = 3  # Another process can slow one whole comparison. A real regression slows them all.


class Measurement(NamedTuple):
    engine_version: int
    checksum: str
    speeds: dict[str, float]  # Each with C as 1.


def kind_of_processor() -> str:
    """Each has recorded speeds of its own, since the AI gains more from wide vectors than the C program does."""
    return "with AVX-512" if link.has_mask_registers() else "without AVX-512"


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
    return [
        f"Too slow: {name} runs at {found.speeds[name]} x C, under {MIN_SPEED:.0%} of the recorded {speed}."
        for name, speed in recorded.speeds.items()
        if found.speeds[name] < MIN_SPEED * speed
    ]


def one_per_ruleset(fights: Mapping[str, Scenario]) -> dict[str, Scenario]:
    return dict({scenario.rules: (name, scenario) for name, scenario in reversed(list(fights.items()))}.values())


def measure_speeds() -> dict[str, float]:
    """A whole estimate counts as `FIGHTS` fights, so its planning lowers its speed."""
    speeds = {}
    for place, is_indoors in ("in the open", False), ("indoors", True):
        speed = probe_speed(one_per_ruleset(stored_fights(is_indoors)))
        speeds[f"the default style {place}"] = speed.default_style
        speeds[f"a whole default estimate {place}"] = FIGHTS / speed.estimate_cost
    speeds["simple on the benchmark fight"] = compare_with_c(ambush(), fights=100_000, runs=21).ratio
    return {name: float(f"{speed:.3g}") for name, speed in speeds.items()}


def main() -> None:
    recording, stored, kind = "--record" in sys.argv, json.loads(RECORDED.read_text()), kind_of_processor()
    recorded = Measurement(**stored | {"speeds": stored["speeds"][kind]})
    loader.load()
    found = Measurement(ENGINE_VERSION, checksum(), measure_speeds())
    for _ in range(MAX_ATTEMPTS - 1):
        if not recording and find_slowdowns(recorded, found):
            found.speeds.update({name: max(found.speeds[name], new) for name, new in measure_speeds().items()})
    print_rows((name, f"{speed} x C, recorded {recorded.speeds.get(name)}") for name, speed in found.speeds.items())
    fights = one_per_ruleset(stored_fights())
    exploits, gifts = probe_exploits(fights), probe_gifts(fights)
    print(exploits, gifts, sep="\n")
    if regressions := find_regressions(recorded, found, recording=recording) + exploits.failures() + gifts.failures():
        sys.exit("\n".join(regressions))
    if recording:
        updated = found._asdict() | {"speeds": stored["speeds"] | {kind: found.speeds}}
        RECORDED.write_text(json.dumps(updated, indent=2) + "\n")


if __name__ == "__main__":
    main()
