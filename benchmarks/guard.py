"""Fail if the kernel has become much slower, or if results have changed without a new engine version.

With --record, write today's figures to recorded.json instead.
"""

import hashlib
import json
import sys
from typing import NamedTuple

import fracas_sim
from benchmarks.race import HERE, race
from benchmarks.variants import ambush
from fracas.v1.rules_pb2 import RULESET_FLARE_FALL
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
    """Of counts and sums only, which are exact, over every style and both rulesets."""
    flare_fall = ambush()
    flare_fall.rules = RULESET_FLARE_FALL
    scenarios = ambush(), ambush(style=Tactics.STYLE_TACTICAL), ambush(style=Tactics.STYLE_RANDOM), flare_fall
    digest = hashlib.sha256()
    for scenario in (*scenarios, fracas_sim.load_scenario(HERE / "everything.yaml")):
        estimate = fracas_sim.estimate(scenario, fights=20_000, seed=1)
        figures = [estimate.rounds.mean, *(side.win.value for side in estimate.sides)]
        for m in (member for side in estimate.sides for member in side.members):
            means = (
                m.damage_dealt,
                m.bullets_spent,
                m.armour_lost,
                m.shield_lost,
                m.weapons_lost,
                m.ap_used,
                m.ap_banked,
            )
            figures += [m.down.value, *(mean.mean for mean in means)]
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
