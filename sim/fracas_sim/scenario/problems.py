"""Faults and warnings, each with its field and line."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from fracas.v1.scenario_pb2 import Problem
from fracas_sim.cancelling import Cancel

T = TypeVar("T")

MOST_FAULTS = 1_000

# Control characters, line separators, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class InvalidInput(ValueError):
    """A scenario or a request was refused. `problems` holds each fault with its field and line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(describe, self.problems))


class WrongEngineVersion(InvalidInput):
    """The request named an engine version, and this engine has another."""


class Unreadable(Exception):
    """One value cannot be read. Whoever catches it knows the field."""


def refusal(message: str, field: str = "", line: int = 0) -> InvalidInput:
    return InvalidInput([Problem(field=field, line=line, message=message)])


def plain(text: str) -> str:
    """Text that is safe on one line of a terminal or a log."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def quote(text: str) -> str:
    """A user's words, shortened, for a message."""
    return f'"{plain(shortened(text, 60))}"'


def describe(problem: Problem, file: str = "") -> str:
    """One line, such as `ambush.yaml:7: sides[0].name: the cause`."""
    field = re.sub(r"\.base$", ".from", re.sub(r"\.items(?=\[|$)", "", problem.field))  # As a file spells it.
    place = f"{file}:{problem.line}" if file and problem.line else f"line {problem.line}" if problem.line else file
    return plain(": ".join(filter(None, [place, field, problem.message])))


def join(path: str, field: str) -> str:
    return f"{path}.{field}" if path else field


class Problems:
    """Collects everything that is wrong with one input, so that it all comes in one reply."""

    def __init__(self, cancel: Cancel | None = None) -> None:
        self.cancel = cancel or Cancel()  # Reading a large scenario takes long enough to be given up on.
        self.lines: dict[str, int] = {}
        self.target_words: dict[str, str] = {}  # Dallaire's words, by field. A message keeps only their numbers.
        self.speeds_in_feet: dict[str, int] = {}  # Lines by field, until the rules in force are known.
        self._faults: list[Problem] = []
        self._spoiled: set[str] = set()
        self._warnings: dict[str, tuple[str, int]] = {}

    @property
    def has_faults(self) -> bool:
        return bool(self._faults)

    def fault(self, path: str, message: str, line: int = 0) -> None:
        """Note a fault, unless it only follows from one that is already noted."""
        self.cancel.check()
        if line or not self.is_spoiled(path):
            self._faults.append(Problem(field=path, line=line or self.line_of(path), message=message))
            self._spoiled.add(path)
        if len(self._faults) >= MOST_FAULTS:
            raise InvalidInput([*self._faults, Problem(message=f"stopped reading after {MOST_FAULTS:,} faults")])

    def attempt(self, path: str, read: Callable[..., T], *arguments: Any, **keywords: Any) -> T | None:
        """What `read` gives, or None with a fault noted if something cannot be read."""
        try:
            return read(*arguments, **keywords)
        except Unreadable as cause:
            self.fault(path, str(cause))
            return None

    def spoil(self, path: str) -> None:
        """Say nothing more about this field: a fault elsewhere explains it."""
        self._spoiled.add(path)

    def is_spoiled(self, path: str) -> bool:
        return bool(self._spoiled) and any(outer in self._spoiled for outer in _outward(path))

    def has_faults_within(self, path: str) -> bool:
        """Or may have: inside something that is spoiled, faults are not noted."""
        return self.is_spoiled(path) or any(path in _outward(fault.field) for fault in self._faults)

    def warn(self, path: str, message: str) -> None:
        """Note a warning. One that repeats is given once, with a count."""
        first, times = self._warnings.get(message, (path, 0))
        self._warnings[message] = first, times + 1

    def warnings(self) -> list[Problem]:
        return [
            Problem(field=path, line=self.line_of(path), message=f"{text} (in {times} places)" if times > 1 else text)
            for text, (path, times) in self._warnings.items()
        ]

    def refusal(self) -> InvalidInput:
        return InvalidInput(sorted(self._faults, key=lambda fault: fault.line))

    def raise_faults(self) -> None:
        if self._faults:
            raise self.refusal()

    def line_of(self, path: str) -> int:
        """The field's line, or that of the nearest thing around it."""
        return next((self.lines[outer] for outer in _outward(path) if outer in self.lines), 0)


def _outward(path: str) -> Iterable[str]:
    while path:
        yield path
        path = path[: max(path.rfind("."), path.rfind("["), 0)]
