"""The in-process fuzz targets. A target generates an input, and then runs it."""

import io
import math
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any, NamedTuple

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.job_pb2 import SubmitJobRequest
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import EstimateRequest, ListBestiariesRequest, ValidateResponse
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, ParseError, Problems, invalid_input
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.formats import dice_notation, files
from fracas_sim.scenario.bestiary import bestiary
from tools.fuzz import corpus, inputs, maps, texts
from tools.fuzz.handlers import handle


class Target(NamedTuple):
    make: Callable[[Random], Any]
    attempt: Callable[[Any, Random, Cancel], None]  # Raises `InvalidInput` if the input is rejected.


def in_process_targets(workers: ThreadPool) -> dict[str, Target]:
    def call(method: str, request: Any, random: Random, cancel: Cancel) -> None:
        for response in handle(method, request, workers, cancel, lambda prompt: inputs.random_answers(prompt, random)):
            cancel.check()
            check_response(response)

    def file(kind: type, name: str, build_request: Callable[[str], Any]) -> Target:
        def make(random: Random) -> bytes:
            content = texts.mutate_file(random.choice(corpus.texts(kind)), random)
            return texts.encode_and_corrupt(content, random) if random.random() < 0.3 else content.encode()

        return Target(make, lambda data, *rest: call(name, build_request(files.read_stream(io.BytesIO(data))), *rest))

    return {
        "dice": Target(_make_dice, _try_dice),
        "scenario-file": file(Scenario, "Estimate", lambda content: EstimateRequest(scenario_text=content, fights=2)),
        "map-drawing": Target(maps.scenario_with_drawing, partial(call, "Estimate")),
        "map-file": Target(maps.vtt_file, lambda data, *rest: call("ImportMap", maps.read_import_request(data), *rest)),
        "bestiary-file": file(Bestiary, "ListBestiaries", _bestiary_request),
        "study-file": file(Study, "SubmitJob", _study_request),
    } | {name: Target(partial(inputs.random_request, name), partial(call, name)) for name in inputs.VALID_FIELDS}


def check_response(response: Any) -> None:
    if isinstance(response, ValidateResponse) and not response.valid:
        raise InvalidInput(response.faults)
    if response.ByteSize() < 20_000:  # Scanning a larger one would take longer than producing it.
        for part in corpus.walk(response):
            for field, value in part.ListFields():
                assert not isinstance(value, float) or math.isfinite(value), f"{field.full_name} is {value}"


def _make_dice(random: Random) -> str:
    return texts.mutate_text(texts.random_dice(random), random) if random.random() < 0.5 else texts.random_dice(random)


def _try_dice(source: str, random: Random, _cancel: Cancel) -> None:
    dice_notation.looks_like_dice(source)
    try:
        expression = dice_notation.parse_damage(source, exploding=random.random() < 0.5, fixed=random.random() < 0.5)
    except ParseError as cause:
        raise invalid_input(str(cause)) from None
    assert all(map(math.isfinite, dice_notation.mean_and_variance(expression)))


def _bestiary_request(content: str) -> ListBestiariesRequest:
    read = bestiary.read_bestiary(content, "", problems := Problems())
    problems.raise_errors()
    return ListBestiariesRequest(bestiaries=[read], rules=read.rules)


def _study_request(content: str) -> SubmitJobRequest:
    return SubmitJobRequest(request=StudyRequest(study_text=content, files=corpus.named_files(), fights=2))
