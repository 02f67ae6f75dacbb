"""Errors and warnings about input, each with its field and line."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from fracas.v1.scenario_pb2 import Problem
from fracas_sim.cancellation import Cancel

T = TypeVar("T")

MAX_ERRORS = 1_000

# Control characters, line separators, and the marks that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class InvalidInput(ValueError):
    """A scenario or a request was rejected. `problems` holds each error with its field and line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(format_problem, self.problems))


class WrongEngineVersion(InvalidInput):
    """The request named an engine version, and this engine has another."""


class ParseError(Exception):
    """One value cannot be parsed. The code that catches this knows which field it came from."""


def invalid_input(message: str, field: str = "", line: int = 0) -> InvalidInput:
    return InvalidInput([Problem(field=field, line=line, message=message)])


def escape_unprintable(text: str) -> str:
    """Make text safe to print on one line of a terminal or a log."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def truncate(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 3] + "..."


def quote(text: str) -> str:
    """Quote user input for a message, truncated and escaped."""
    return f'"{escape_unprintable(truncate(text, 60))}"'


def format_problem(problem: Problem, file: str = "") -> str:
    """One line, such as `ambush.yaml:7: sides[0].name: the cause`."""
    field = re.sub(r"\.base$", ".from", re.sub(r"\.items(?=\[|$)", "", problem.field))  # The key in files.
    field = re.sub(r"^over_day(?=\.)", "day", field)
    place = f"{file}:{problem.line}" if file and problem.line else f"line {problem.line}" if problem.line else file
    return escape_unprintable(": ".join(filter(None, [place, field, problem.message])))


def join_path(path: str, field: str) -> str:
    return f"{path}.{field}" if path else field


class Problems:
    """Collects all the errors and warnings for one input, so that they come in one reply."""

    def __init__(self, cancel: Cancel | None = None) -> None:
        self.cancel = cancel or Cancel()  # Reading a large scenario is slow enough to need cancelling.
        self.lines: dict[str, int] = {}
        self.target_words: dict[str, str] = {}  # Dallaire's words, by field. A message keeps only their numbers.
        self.speeds_in_feet: dict[str, int] = {}  # Line by field, kept until the rules in force are known.
        self._errors: list[Problem] = []
        self._invalid_paths: set[str] = set()
        self._warnings: dict[str, tuple[str, int]] = {}

    @property
    def has_errors(self) -> bool:
        return bool(self._errors)

    def add_error(self, path: str, message: str, line: int = 0) -> None:
        """Record an error. One without a `line` is dropped if its field is already marked invalid."""
        self.cancel.check()
        if line or not self.is_invalid(path):
            self._errors.append(Problem(field=path, line=line or self.line_of(path), message=message))
            self._invalid_paths.add(path)
        if len(self._errors) >= MAX_ERRORS:
            raise InvalidInput([*self._errors, Problem(message=f"stopped reading after {MAX_ERRORS:,} errors")])

    def attempt(self, path: str, parse: Callable[..., T], *arguments: Any, **keywords: Any) -> T | None:
        """Call `parse`. If it raises `ParseError`, record that as an error at `path` and return None."""
        try:
            return parse(*arguments, **keywords)
        except ParseError as error:
            self.add_error(path, str(error))
            return None

    def mark_invalid(self, path: str) -> None:
        """Suppress further errors for this field, because an error elsewhere explains them."""
        self._invalid_paths.add(path)

    def is_invalid(self, path: str) -> bool:
        return bool(self._invalid_paths) and any(parent in self._invalid_paths for parent in _path_and_parents(path))

    def has_errors_within(self, path: str) -> bool:
        """Also true inside a field that is marked invalid, where errors are not recorded."""
        return self.is_invalid(path) or any(path in _path_and_parents(error.field) for error in self._errors)

    def warn(self, path: str, message: str) -> None:
        """Record a warning. A repeated one is reported once, with a count."""
        first, times = self._warnings.get(message, (path, 0))
        self._warnings[message] = first, times + 1

    def warnings(self) -> list[Problem]:
        return [
            Problem(field=path, line=self.line_of(path), message=f"{text} (in {times} places)" if times > 1 else text)
            for text, (path, times) in self._warnings.items()
        ]

    def invalid_input(self) -> InvalidInput:
        return InvalidInput(sorted(self._errors, key=lambda error: error.line))

    def raise_errors(self) -> None:
        if self._errors:
            raise self.invalid_input()

    def line_of(self, path: str) -> int:
        """The field's line, or else that of its nearest parent."""
        return next((self.lines[parent] for parent in _path_and_parents(path) if parent in self.lines), 0)


def finds_nothing(check: Callable[[Problems], object]) -> bool:
    """Whether a check gives no error and no warning."""
    try:
        check(problems := Problems())
    except InvalidInput:
        return False
    return not problems.has_errors and not problems.warnings()


def _path_and_parents(path: str) -> Iterable[str]:
    while path:
        yield path
        path = path[: max(path.rfind("."), path.rfind("["), 0)]


def join_names(names: Iterable[str], limit: int = 6) -> str:
    """Such as "a, b and 3 more"."""
    listed = list(names)
    if len(listed) > limit:
        listed[limit - 1 :] = [f"{len(listed) - limit + 1:,} more"]
    return " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))
