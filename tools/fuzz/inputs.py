"""A request for each method: built from nothing, or a valid one with a few changes."""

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
from tools.fuzz import corpus, messages, studies, texts

METHODS = {
    method.name: method
    for module in (simulator_pb2, job_pb2, agent_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


def request(method: str, random: Random) -> Any:
    kind = GetMessageClass(METHODS[method].input_type)
    if method not in _VALID or random.random() < 0.05:
        return messages.fill(kind(), random, oddness=0.6, depth=5)
    made = kind(**_VALID[method](random))
    for _ in range(random.choice((0, 0, 0, 0, 1, 1, 2, 4))):
        messages.mutate(made, random, oddness=0.35)
    if random.random() < 0.05 and (wire := bytearray(made.SerializeToString(deterministic=True))):
        wire[random.randrange(len(wire))] ^= 1 << random.randrange(8)
        with contextlib.suppress(DecodeError):
            return kind.FromString(bytes(wire))
    return made


def answers(response: agent_pb2.PlayResponse, random: Random) -> agent_pb2.Answers:
    """Legal ones, and now and then a changed one."""
    given = agent_pb2.Answers(batch=response.batch)
    for seen in response.observations:
        given.answers.add(fight=seen.fight, action=random.choice(seen.actions).id)
    return messages.mutate(given, random, oddness=0.5) if random.random() < 0.1 else given


def _varied(kind: type, random: Random) -> Any:
    """With changes that are legal one by one."""
    message = kind()
    message.CopyFrom(random.choice(corpus.messages(kind)))
    for _ in range(random.choice((0, 0, 1, 2, 5))):
        messages.mutate(message, random, oddness=0)
    return message


def _source(field: str, kind: type, random: Random) -> dict[str, Any]:
    if random.random() < 0.25:
        return {f"{field}_text": texts.damaged(random.choice(corpus.texts(kind)), random)}
    return {field: _varied(kind, random)}


def _bestiaries(random: Random) -> dict[str, Any]:
    return {"bestiaries": [_varied(Bestiary, random)] if random.random() < 0.1 else []}


def _scenario(random: Random) -> dict[str, Any]:
    return _source("scenario", Scenario, random) | _bestiaries(random)


def _estimate(random: Random) -> dict[str, Any]:
    return _scenario(random) | {"fights": random.randint(1, 5)}


def _study(random: Random) -> dict[str, Any]:
    if random.random() < 0.15:
        return _source("study", Study, random) | {"files": corpus.named_files(), "fights": 2}
    usual = random.choice(corpus.messages(Scenario))
    study = studies.study(_varied(Scenario, random) if random.random() < 0.3 else usual, random)
    if random.random() < 0.15:
        return {"study_text": texts.damaged(json.dumps(MessageToDict(study), ensure_ascii=False), random)}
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


_VALID: dict[str, Callable[[Random], dict[str, Any]]] = {
    "Estimate": _estimate,
    "StreamEstimate": lambda random: {"request": _estimate(random)},
    "BatchEstimate": lambda random: {"requests": [_estimate(random), _estimate(random)]},
    "Validate": _scenario,
    "Replay": _scenario,
    "ExportTurn": lambda random: {"replay": _scenario(random), "turn": random.randint(1, 12)},
    "CalculateOdds": lambda random: _source("question", OddsQuestion, random) | _bestiaries(random),
    "PlayTournament": _tournament,
    "AppraiseGear": _scenario,
    "ListBestiaries": lambda random: {"bestiaries": [_varied(Bestiary, random)]},
    "SubmitJob": lambda random: {"request": _study(random)},
    "Play": _play,
}
