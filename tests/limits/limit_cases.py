"""The `Case` record, and builders for its request."""

import json
from collections.abc import Callable
from typing import NamedTuple

from fracas.v1.agent_pb2 import PlayRequest
from fracas.v1.job_pb2 import SubmitJobRequest
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas.v1.tournament_pb2 import PlayTournamentRequest
from fracas_sim import limits


class Case(NamedTuple):
    """`request` is called with a size: the limit itself and one more, unless `sizes` gives two others."""

    limit: str
    request: Callable
    of: str = ""  # Distinguishes two cases of one limit.
    sizes: tuple = ()
    message: str = ""  # Expected in the error. Default: the limit's value.
    is_long: bool = False  # At the limit it is only started, and then cancelled.
    is_heavy: bool = False

    @property
    def at_and_over(self):
        return self.sizes or (getattr(limits, self.limit), getattr(limits, self.limit) + 1)


def scenario(*party, side=(), **top):
    """The party, or one member with nothing, against one foe for one round."""
    sides = [{"name": "A", "tactics": "simple", "members": party or [{}], **dict(side)}, {"members": [{}]}]
    return {"round_limit": 1, "distance": 1, "sides": sides, **top}


def text(data):
    return data if isinstance(data, str) else json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def estimate(data=None, **fields):
    size = {} if fields.keys() & {"fights", "time_budget"} else {"fights": 2}
    return EstimateRequest(scenario_text=text(data or scenario()), **size, **fields)


def member(**keys):
    return estimate(scenario(keys))


def weapon(damage=1, **keys):
    return member(weapons=[{"damage": damage, **keys}])


def study(files=None, bestiaries=(), **keys):
    data = {"scenario": scenario(), "fights": 2, **keys}
    return SubmitJobRequest(request={"study_text": text(data), "files": files, "bestiaries": bestiaries})


def tournament(players=2, scenarios=1, data=None, **fields):
    return PlayTournamentRequest(
        players=[{"name": f"p{n}", "tactics_text": "simple"} for n in range(players)],
        scenarios=[{"scenario_text": text(data or scenario())}] * scenarios,
        **{"pairs": 1, **fields},
    )


def match(fights=2, data=None, **start):
    return PlayRequest(start={"match": {"scenario_text": text(data or scenario()), "fights": fights}, **start})


def named(count, **keys):
    return [{"name": f"n{number}", **keys} for number in range(count)]
