"""What is fuzzed in this process. A target makes an input, and then tries it."""

import io
import math
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.job_pb2 import SubmitJobRequest
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import EstimateRequest, ListBestiariesRequest, ValidateResponse
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim.cancelling import Cancel
from fracas_sim.run.threads import Workers
from fracas_sim.scenario import bestiary, notation, text
from fracas_sim.scenario.problems import InvalidInput, Problems, Unreadable, refusal
from tools.fuzz import corpus, inputs, texts
from tools.fuzz.handlers import handle

_PLAYED = ("Estimate", "StreamEstimate", "BatchEstimate", "Replay", "ExportTurn", "PlayTournament", "SubmitJob", "Play")
_ANSWERED = ("Validate", "CalculateOdds", "AppraiseGear", "ListBestiaries")


class Target(NamedTuple):
    make: Callable[[Random], Any]
    attempt: Callable[[Any, Random, Cancel], None]  # It raises `InvalidInput` for a refusal.


def in_process(workers: Workers) -> dict[str, Target]:
    def call(method: str, request: Any, random: Random, cancel: Cancel) -> None:
        for response in handle(method, request, workers, cancel, lambda asked: inputs.answers(asked, random)):
            cancel.check()
            check_response(response)

    def method(name: str) -> Target:
        return Target(lambda random: inputs.request(name, random), lambda *given: call(name, *given))

    def file(kind: type, name: str, ask: Callable[[str], Any]) -> Target:
        def make(random: Random) -> bytes:
            content = texts.damaged(random.choice(corpus.texts(kind)), random)
            return texts.saved(content, random) if random.random() < 0.3 else content.encode()

        return Target(make, lambda data, *rest: call(name, ask(text.read_stream(io.BytesIO(data))), *rest))

    return {
        "dice": Target(_make_dice, _try_dice),
        "scenario-file": file(Scenario, "Estimate", lambda content: EstimateRequest(scenario_text=content, fights=2)),
        "bestiary-file": file(Bestiary, "ListBestiaries", _list_bestiary),
        "study-file": file(Study, "SubmitJob", _submit_study),
    } | {name: method(name) for name in (*_PLAYED, *_ANSWERED)}


def check_response(response: Any) -> None:
    if isinstance(response, ValidateResponse) and not response.valid:
        raise InvalidInput(response.faults)
    if response.ByteSize() < 20_000:  # Or looking would take longer than the work.
        for part in corpus.parts(response):
            for field, value in part.ListFields():
                assert not (isinstance(value, float) and not math.isfinite(value)), f"{field.full_name} is {value}"


def _make_dice(random: Random) -> str:
    return texts.mangled(texts.dice(random), random) if random.random() < 0.5 else texts.dice(random)


def _try_dice(typed: str, random: Random, _cancel: Cancel) -> None:
    notation.looks_like_dice(typed)
    try:
        expression = notation.parse_damage(typed, exploding=random.random() < 0.5, fixed=random.random() < 0.5)
    except Unreadable as cause:
        raise refusal(str(cause)) from None
    assert all(map(math.isfinite, notation.moments(expression)))


def _list_bestiary(content: str) -> ListBestiariesRequest:
    read = bestiary.read_bestiary(content, "", problems := Problems())
    problems.raise_faults()
    return ListBestiariesRequest(bestiaries=[read], rules=read.rules)


def _submit_study(content: str) -> SubmitJobRequest:
    return SubmitJobRequest(request=StudyRequest(study_text=content, files=corpus.named_files(), fights=2))
