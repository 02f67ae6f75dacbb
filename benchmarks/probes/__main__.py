"""Runs the probes on close fights, and exits with 1 if any falls short."""

import argparse
import sys
from collections.abc import Callable, Mapping

from benchmarks.probes.close_fights import draw_fights, draw_indoor_fights, stored_fights
from benchmarks.probes.exploits import Exploits, probe_exploits
from benchmarks.probes.gifts import Gifts, probe_gifts
from benchmarks.probes.speed import Speed, probe_speed
from fracas.v1.scenario_pb2 import Scenario

PROBES: dict[str, Callable[[Mapping[str, Scenario]], Exploits | Gifts | Speed]] = {
    "exploits": probe_exploits,
    "gifts": probe_gifts,
    "speed": probe_speed,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", choices=PROBES)
parser.add_argument("--seed", type=int, help="draw fresh fights with this seed, in place of the stored ones")
parser.add_argument("--indoors", action="store_true", help="the fights on maps, without the probe of speed")
arguments = parser.parse_args()
draw, failures = draw_indoor_fights if arguments.indoors else draw_fights, []
fights = stored_fights(arguments.indoors) if arguments.seed is None else draw(arguments.seed)
for name in (
    [arguments.only] if arguments.only else [name for name in PROBES if name != "speed" or not arguments.indoors]
):
    result = PROBES[name](fights)
    print(result, flush=True)
    failures += result.failures()
sys.exit("\n".join(failures) or None)
