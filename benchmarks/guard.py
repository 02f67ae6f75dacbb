"""Fail if the kernel has become much slower, or if results have changed without a new engine version.

With --record, write today's figures to recorded.json instead.
"""

import hashlib
import json
import sys
from typing import NamedTuple

import fracas_sim
from benchmarks.race import HERE, race
from benchmarks.variants import RULESETS, ambush, everything
from fracas.v1.estimate_pb2 import Mean
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel import ENGINE_VERSION

RECORDED = HERE / "recorded.json"
ROOM = 0.75  # Of the recorded ratio. Noise and other processors move it by about a tenth.
TRIES = 3  # A busy neighbour can spoil one whole race. A real slowdown spoils them all.


class Figures(NamedTuple):
    engine_version: int
    checksum: str
    ratio: float


def checksum() -> str:
    """Of counts and sums only, which are exact, over every style and every feature in every ruleset."""
    digest, styles = hashlib.sha256(), (None, Tactics.STYLE_TACTICAL, Tactics.STYLE_RANDOM)
    for rules in RULESETS:
        runs = [(ambush(style=style, rules=rules), 10_000) for style in styles]
        runs += [(everything(rules), 10_000), (ambush(style=Tactics.STYLE_LOOKAHEAD, rules=rules), 4)]
        for scenario, fights in runs:
            estimate = fracas_sim.estimate(scenario, fights=fights, seed=1)
            figures = [estimate.rounds.mean, *(side.win.value for side in estimate.sides)]
            for member in (member for side in estimate.sides for member in side.members):
                means = [value.mean for _field, value in member.ListFields() if isinstance(value, Mean)]
                figures += [member.down.value, member.dead.value, *filter(None, means)]
            digest.update(repr(figures).encode())
    return digest.hexdigest()[:16]


def faults(recorded: Figures, found: Figures, *, recording: bool = False) -> list[str]:
    if found.engine_version == recorded.engine_version and found.checksum != recorded.checksum:
        return ["Results have changed. If that is meant, raise ENGINE_VERSION and run `make record`."]
    if recording:
        return []
    if found.engine_version != recorded.engine_version:
        return ["The engine version is new: run `make record`."]
    if found.ratio < ROOM * recorded.ratio:
        return [f"Too slow: {found.ratio:.2f} x C is under {ROOM:.0%} of the recorded {recorded.ratio:.2f}."]
    return []


def main() -> None:
    recording, recorded = "--record" in sys.argv, Figures(**json.loads(RECORDED.read_text()))
    for _ in range(TRIES):
        ratio = round(race(ambush(), fights=100_000, laps=21).ratio, 2)
        if ratio >= ROOM * recorded.ratio:
            break
    found = Figures(ENGINE_VERSION, checksum(), ratio)
    print(f"Recorded: {recorded}\nFound:    {found}")
    if wrong := faults(recorded, found, recording=recording):
        sys.exit("\n".join(wrong))
    if recording:
        RECORDED.write_text(json.dumps(found._asdict(), indent=2) + "\n")


if __name__ == "__main__":
    main()
