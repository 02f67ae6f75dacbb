"""What a study's measures are called, which depends on whether it played fights or days."""

from dataclasses import dataclass

from fracas.v1.estimate_pb2 import Difficulty
from fracas_cli.reports import number_format as fmt
from fracas_sim.formats.scalars import enum_word

_LABELS = {
    "win": "wins",
    "draw": "draws",
    "wipe": "wiped out",
    "lose_anyone": "anyone goes down",
    "down": "number down",
    "dead": "number dead",
    "bullets": "bullets fired",
}
_DAY_LABELS = _LABELS | {"win": "survives the day", "draw": "any draw"}
_CHANCE_NAMES = {
    "win": "the chance to win",
    "draw": "the chance of a draw",
    "wipe": "the chance of a wipe",
    "lose_anyone": "the chance that anyone goes down",
    "anyone_dies": "the chance that anyone dies",
}
_DAY_CHANCE_NAMES = _CHANCE_NAMES | {"win": "the chance to survive the day"}


@dataclass(frozen=True)
class Terms:
    is_day: bool = False

    @property
    def unit(self) -> str:
        return "day" if self.is_day else "fight"

    def count(self, number: int, adjective: str = "") -> str:
        return fmt.count(number, f"{adjective} {self.unit}".lstrip())

    def label(self, measure: str) -> str:
        """For the head of a column."""
        return (_DAY_LABELS if self.is_day else _LABELS).get(measure, measure.replace("_", " "))

    def name(self, measure: str) -> str:
        """For a sentence."""
        return (_DAY_CHANCE_NAMES if self.is_day else _CHANCE_NAMES).get(measure, f"the {self.label(measure)}")

    def axis(self, measure: str) -> str:
        return self.name(measure).removeprefix("the ") + " (%)" * (measure in fmt.CHANCES)

    def change(self, measure: str) -> str:
        return f"change in {self.name(measure)}" + " (points)" * (measure in fmt.CHANCES)


def difficulty_word(label: Difficulty.Label.ValueType) -> str:
    return enum_word(Difficulty.Label.DESCRIPTOR, label) if label else ""
