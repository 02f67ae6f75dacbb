"""Studies whose paths and items fit their scenario, so that most of them pass validation and run."""

import json
from random import Random
from typing import Any

from google.protobuf.json_format import MessageToDict

from fracas.v1.changes_pb2 import ScenarioRef
from fracas.v1.day_pb2 import Day, DayFight, DayStep, DayStop
from fracas.v1.estimate_pb2 import Difficulty
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Measure, Study
from fracas_sim.errors import Problems
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import inherit
from fracas_sim.scenario.resolve import crafting
from fracas_sim.studies.analysis import measures
from tools.fuzz import corpus, messages, texts

_AMOUNTS = ("1", "1", "2", "-1", "0", "-9", "99", "100000", "-100000", "1e30")
_NUMERIC = ("count", "health", "speed", "size", "damage", "skill", "agility", "ap", "grit", "durability", "distance")
_SUPPLIES = ("bullets", "energy", "scrap", "chemicals", "biomass")


def random_study(scenario: Scenario, random: Random) -> Study:
    generator = _StudyGenerator(scenario, random)
    kind = random.choice(("day", "day", "compare", "weights", "sweep", "tune", "check"))
    day = {"over_day": generator.day()["day"]} if kind != "day" and random.random() < 0.3 else {}
    shared = day | (generator.changes() if random.random() < 0.25 else {})
    fights = random.randint(2, 5)
    return Study(scenario=ScenarioRef(scenario=scenario), fights=fights, **shared, **getattr(generator, kind)())


class _StudyGenerator:
    def __init__(self, scenario: Scenario, random: Random) -> None:
        self._scenario, self._random = Scenario(), random
        self._scenario.CopyFrom(scenario)
        inherit(self._scenario, BestiaryChain(), Problems())
        self._day: Day | None = None
        self._members = [member for side in self._scenario.sides for member in side.members]

    def day(self) -> dict[str, Any]:
        steps = self._random_list(lambda: {"stop": self._stop()} if self._coin_flip() else {"fight": self._fight()}, 4)
        day = Day(steps=[*steps, DayStep(fight=DayFight())])
        messages.fill(day.stores, self._random, 0)
        messages.fill(day.prices, self._random, 0)
        self._day = day
        return {"day": day}

    def compare(self) -> dict[str, Any]:
        return {"compare": {"variants": self._random_list(self.changes, 3), **self._repeats()}}

    def weights(self) -> dict[str, Any]:
        stats, gear = self._random_list(lambda: self._path(numeric=True)[0], 2), self._random_list(self.changes, 2)
        return {"weights": self._pick({"stats": stats}, {"gear": gear}, {}) | self._repeats()}

    def sweep(self) -> dict[str, Any]:
        extra = self._pick({}, {}, {"sample": 3}, {"foes": ["all"], "sample": 4}, {"parties": ["all"]})
        return {"sweep": {"vary": self._random_list(self._axis, 2)} | extra}

    def tune(self) -> dict[str, Any]:
        axis = self._axis() if self._coin_flip() else {"path": self._path(numeric=True)[0]}
        target = {"target": self._pick(0, 0.5, 1, 70), "measure": self._pick(*Measure.values())}
        return {"tune": {"vary": [axis], **self._pick(target, target, {"difficulty": self._label()})}}

    def check(self) -> dict[str, Any]:
        def expectation() -> dict[str, Any]:
            bounds = self._pick({"min": 0.5}, {"max": 1e-300}, {"min": 2, "max": 60})
            labels = {"difficulty": {"min": self._label(), "max": self._label()}}
            return self.changes() | dict(self._pick({self._pick(*measures.NAMES): bounds}, labels))

        return {"check": {"expectations": self._random_list(expectation, 2)}}

    def changes(self) -> dict[str, Any]:
        def change() -> dict[str, str]:
            path, field = self._path(numeric=how == "add")
            return {"path": path, "value": self._value(field) if how == "set" else self._pick(*_AMOUNTS)}

        how = self._pick("set", "set", "add")
        return {how: self._random_list(change, 2)}

    def _label(self) -> int:
        return self._random.choice(Difficulty.Label.values())

    def _fight(self) -> dict[str, Any]:
        others = [other for other in corpus.messages(Scenario) if other.rules == self._scenario.rules]
        elsewhere = {"scenario": {"scenario": self._random.choice([self._scenario, *others])}}
        foes = {"foes": self._random.choices(self._members, k=len(self._members[:2]))}
        return dict(self._pick({}, elsewhere, elsewhere | foes, foes, self.changes()))

    def _stop(self) -> DayStop:
        stop, items = DayStop(), [name for member in self._members[:3] for name, _item in crafting.items_of(member)]
        messages.fill(stop, self._random, 0)
        for orders in stop.buy, stop.craft:
            del orders[:]
            if self._coin_flip():
                messages.fill(orders.add(), self._random, 0).item = self._random.choice([*items, *_SUPPLIES])
        return stop

    def _repeats(self) -> dict[str, Any]:
        common = {"path": self._pick("tactics", "distance", "first")}
        return {"repeat_over": self._pick([], [], [common], [self._axis()]), "measure": self._pick(*Measure.values())}

    def _axis(self) -> dict[str, Any]:
        if self._random.random() < 0.4:
            numbers = self._pick(["0..2"], ["-1..1"], ["1", "1.5", "2"], ["1", "1e999"])
            return {"path": self._path(numeric=True)[0], self._pick("add", "values"): numbers}
        path, field = self._path()
        return {"path": path, "values": self._random_list(lambda: self._value(field), 3)}

    def _path(self, *, numeric: bool = False) -> tuple[str, Any]:
        walks = (self._walk() for _ in range(20 if numeric else 0))
        return next((walk for walk in walks if walk[1].name in _NUMERIC), None) or self._walk()

    def _walk(self) -> tuple[str, Any]:
        """A random path into the scenario or the day, and the field at which it ends."""
        random = self._random
        part: Any = self._day if self._day and random.random() < 0.3 else self._scenario
        steps = (
            ["day"]
            if part is self._day
            else [self._pick("fight 1", "day.*")]
            if self._day and self._coin_flip()
            else []
        )
        while True:
            inner = [field for field, _value in part.ListFields() if field.message_type]
            field = random.choice(inner if inner and random.random() < 0.65 else part.DESCRIPTOR.fields)
            part = getattr(part, field.name)
            steps.append(field.name)
            if field.is_repeated and part and random.random() < 0.95:
                part = part[number := random.randrange(len(part))]
                steps[-1] += random.choice((f"[{number}]", "[*]", f".{getattr(part, 'name', '') or '*'}"))
            if not hasattr(part, "ListFields") or random.random() < 0.08:
                path = ".".join(steps)
                return texts.mutate_text(path, random) if random.random() < 0.05 else path, field

    def _value(self, field: Any) -> str:
        random = self._random
        if random.random() < 0.2:
            return random.choice(("none", "default", "0", "{}", "[]", texts.random_word(random)))
        if field.message_type is not None:
            samples = corpus.known_values().get(field.message_type.full_name)
            return json.dumps(MessageToDict(random.choice(samples))) if samples else "{}"
        value = messages.random_scalar(field, random, 0.05)
        known = field.enum_type.values_by_number if field.enum_type else {}
        return str(known[value].name if value in known else value)

    def _pick(self, *choices: Any) -> Any:
        return self._random.choice(choices)

    def _coin_flip(self) -> bool:
        return self._random.random() < 0.5

    def _random_list(self, make: Any, max_count: int) -> list[Any]:
        return [make() for _ in range(self._random.randint(1, max_count))]
