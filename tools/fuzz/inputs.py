"""A request for each method: either wholly random, or a valid one with a few mutations."""

import contextlib
import json
from collections.abc import Callable
from random import Random
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from fracas.v1 import agent_pb2, job_pb2, simulator_pb2
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Study
from fracas.v1.tactics_pb2 import Tactics
from tools.fuzz import corpus, maps, messages, studies, texts

METHODS = {
    method.name: method
    for module in (simulator_pb2, job_pb2, agent_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


def random_request(method: str, random: Random) -> Any:
    kind = GetMessageClass(METHODS[method].input_type)
    if method not in VALID_FIELDS or random.random() < 0.05:
        return messages.fill(kind(), random, invalid_rate=0.6, depth=5)
    request = kind(**VALID_FIELDS[method](random))
    for _ in range(random.choice((0, 0, 0, 0, 1, 1, 2, 4))):
        messages.mutate(request, random, invalid_rate=0.35)
    if random.random() < 0.05 and (wire := bytearray(request.SerializeToString(deterministic=True))):
        wire[random.randrange(len(wire))] ^= 1 << random.randrange(8)
        with contextlib.suppress(DecodeError):
            return kind.FromString(bytes(wire))
    return request


def random_answers(response: agent_pb2.PlayResponse, random: Random) -> agent_pb2.Answers:
    """Legal answers, which are sometimes mutated."""
    answers = agent_pb2.Answers(batch=response.batch)
    for observation in response.observations:
        answers.answers.add(fight=observation.fight, action=random.choice(observation.actions).id)
    return messages.mutate(answers, random, invalid_rate=0.5) if random.random() < 0.1 else answers


def _mutated_sample(kind: type, random: Random) -> Any:
    """A corpus message, with mutations that are each valid on their own."""
    message = kind()
    message.CopyFrom(random.choice(corpus.messages(kind)))
    for _ in range(random.choice((0, 0, 1, 2, 5))):
        messages.mutate(message, random, invalid_rate=0)
    return message


def _source(field: str, kind: type, random: Random) -> dict[str, Any]:
    if random.random() < 0.25:
        return {f"{field}_text": texts.mutate_file(random.choice(corpus.texts(kind)), random)}
    return {field: _mutated_sample(kind, random)}


def _bestiaries(random: Random) -> dict[str, Any]:
    return {"bestiaries": [_mutated_sample(Bestiary, random)] if random.random() < 0.1 else []}


def _scenario(random: Random) -> dict[str, Any]:
    return _source("scenario", Scenario, random) | _bestiaries(random)


def _estimate(random: Random) -> dict[str, Any]:
    return _scenario(random) | {"fights": random.randint(1, 5)}


def _export_turn(random: Random) -> dict[str, Any]:
    return {"replay": _scenario(random), "turn": random.randint(1, 12), "after_actions": random.choice((None, 0, 1, 2))}


def _study(random: Random) -> dict[str, Any]:
    if random.random() < 0.15:
        return _source("study", Study, random) | {"files": corpus.named_files(), "fights": 2}
    sample = random.choice(corpus.messages(Scenario))
    study = studies.random_study(_mutated_sample(Scenario, random) if random.random() < 0.3 else sample, random)
    if random.random() < 0.15:
        return {"study_text": texts.mutate_file(json.dumps(MessageToDict(study), ensure_ascii=False), random)}
    return {"study": study} | _bestiaries(random)


def _tournament(random: Random) -> dict[str, Any]:
    players = [{"name": name} | _source("tactics", Tactics, random) for name in "abc"[: random.choice((2, 2, 3))]]
    places = {"scenarios": [_source("scenario", Scenario, random)]}, {"parties": {"count": 1, "size": 2}}
    return {"players": players, "pairs": 2, "test": random.choice((None, None, {}))} | random.choice(places)


def _play(random: Random) -> dict[str, Any]:
    if random.random() < 0.7:
        return {"start": {"match": _estimate(random)}}
    tournament = _tournament(random)
    tournament["players"][0] = {"agent": {}}
    return {"start": {"tournament": tournament}}


# The fields of a valid request, for each method that can run without a server.
VALID_FIELDS: dict[str, Callable[[Random], dict[str, Any]]] = {
    "Estimate": _estimate,
    "StreamEstimate": lambda random: {"request": _estimate(random)},
    "BatchEstimate": lambda random: {"requests": [_estimate(random), _estimate(random)]},
    "Validate": _scenario,
    "Replay": _scenario,
    "ExportTurn": _export_turn,
    "ReplayDay": lambda random: {"study": _study(random)},
    "Advise": _estimate,
    "ReviewFight": lambda random: {"replay": _scenario(random), "precision": 0.5},
    "GenerateParties": lambda random: {"parties": {"count": random.randint(1, 3)}},
    "ExportObservation": lambda random: random.choice(corpus.observations()),
    "CalculateOdds": lambda random: _source("question", OddsQuestion, random) | _bestiaries(random),
    "PlayTournament": _tournament,
    "AppraiseGear": _scenario,
    "ImportMap": maps.import_fields,
    "ListBestiaries": lambda random: {"bestiaries": [_mutated_sample(Bestiary, random)]},
    "SubmitJob": lambda random: {"request": _study(random)},
    "Play": _play,
}
