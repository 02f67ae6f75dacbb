"""Builds the requests for advice and for reviews."""

from typing import TypedDict, cast

from fracas.v1.simulator_pb2 import AdviseRequest, ReviewFightRequest
from fracas_sim.request_builders import estimate
from fracas_sim.request_builders.estimate import Bestiaries, ReplayOptions, ReplaySource, Source


class AdviceOptions(TypedDict, total=False):
    """The fields of `AdviseRequest`, with the budget in seconds. Give at most one of the first three."""

    fights: int | None
    precision: float | None
    time_budget: float | None
    seed: int | None
    confidence: float | None
    threads: int | None
    effort: int | None
    engine_version: int | None
    bestiaries: Bestiaries
    max_options: int | None


class ReviewOptions(ReplayOptions, total=False):
    """The fields of `ReviewFightRequest`, and of its `ReplayRequest`."""

    side: str | None
    max_mistakes: int | None
    precision: float | None
    confidence: float | None
    threads: int | None


def advise_request(scenario: Source, options: AdviceOptions) -> AdviseRequest:
    return estimate.with_source(AdviseRequest(**estimate.validate_sized_options(options, AdviceOptions)), scenario)


def review_request(scenario: ReplaySource, options: ReviewOptions) -> ReviewFightRequest:
    given = estimate.validate_options(options, ReviewOptions)
    if not isinstance(side := given.get("side", ""), str):
        raise TypeError(f"side is a side's name, not {type(side).__name__}")
    of_replay = {name: given.pop(name) for name in given.keys() & ReplayOptions.__annotations__.keys()}
    return ReviewFightRequest(replay=estimate.replay_request(scenario, cast(ReplayOptions, of_replay)), **given)
