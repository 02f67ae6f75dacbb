"""Strict reading of YAML. A key that nothing reads is an error, so no part of a case is ever ignored."""

from collections.abc import Collection, Hashable, Mapping
from typing import Any, TypeVar

import yaml

from tools.exact.errors import UnsupportedCase

Default = TypeVar("Default")
MAX_NUMBER = 100_000


class Fields:
    """One mapping of a case. `path` is its location in the file, for messages."""

    def __init__(self, values: object, path: str = "") -> None:
        if not isinstance(values, dict):
            raise UnsupportedCase(f"{path or 'the case'}: must be keys and values")
        self._values: dict[Any, object] = values
        self._prefix = f"{path}." if path else ""
        self._read: set[str] = set()
        self._children: list[Fields] = []

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def error(self, key: str, cause: str) -> UnsupportedCase:
        return UnsupportedCase(f"{self._prefix}{key}: {cause}")

    def value(self, key: str, default: object = None) -> object:
        self._read.add(key)
        return self._values.get(key, default)

    def number(
        self, key: str, default: Default, low: int = 0, high: int = MAX_NUMBER, words: Mapping[str, int] | None = None
    ) -> int | Default:
        """A whole number from `low` to `high`, or one of the `words` that stand for one."""
        if key not in self:
            return default
        value = self.value(key)
        if words and isinstance(value, str) and value in words:
            return words[value]
        if type(value) is not int or not low <= value <= high:
            or_words = f", or one of {', '.join(words)}" if words else ""
            raise self.error(key, f"{value!r} must be a whole number from {low:,} to {high:,}{or_words}")
        return value

    def word(self, key: str, default: Default, words: Collection[str]) -> str | Default:
        if key not in self:
            return default
        value = self.value(key)
        if not isinstance(value, str) or value not in words:
            raise self.error(key, f"the solver does not model {value!r} here, only {', '.join(words)}")
        return value

    def text(self, key: str) -> str | None:
        """Any word, in lower case."""
        value = self.value(key)
        if key in self and not isinstance(value, str):
            raise self.error(key, f"{value!r} must be a word")
        return value.lower() if isinstance(value, str) else None

    def texts(self, key: str) -> frozenset[str]:
        """A list of any words, in lower case."""
        items = self.value(key, [])
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise self.error(key, "must be a list of words")
        return frozenset(item.lower() for item in items)

    def switch(self, key: str, default: bool) -> bool:
        value = self.value(key, default)
        if not isinstance(value, bool):
            raise self.error(key, f"{value!r} must be true or false")
        return value

    def mapping(self, key: str) -> "Fields":
        """It is empty if the key is absent."""
        return self._child(self.value(key, {}), key)

    def mappings(self, key: str) -> list["Fields"]:
        items = self.value(key, [])
        if not isinstance(items, list):
            raise self.error(key, "must be a list")
        return [self._child(item, f"{key}[{index}]") for index, item in enumerate(items)]

    def check_all_read(self) -> None:
        for key in self._values:
            if key not in self._read:
                raise self.error(key, "the solver does not model this key here")
        for child in self._children:
            child.check_all_read()

    def _child(self, values: object, name: str) -> "Fields":
        self._children.append(Fields(values, self._prefix + name))
        return self._children[-1]


class _Loader(yaml.SafeLoader):
    """Rejects what PyYAML would read in a surprising way: a repeated key, and a number such as 010 or 1:30."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise UnsupportedCase(f"line {key.start_mark.line + 1}: {key.value} is given twice")
        return super().construct_mapping(node, deep)

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        number = self.construct_yaml_int(node)
        if str(number) != node.value.removeprefix("+"):
            raise UnsupportedCase(f"line {node.start_mark.line + 1}: write {node.value} as a plain decimal number")
        return number


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_decimal)


def load(text: str | bytes) -> Fields:
    try:
        return Fields(yaml.load(text, _Loader))
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise UnsupportedCase(f"{line}invalid YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UnsupportedCase(f"invalid YAML: {str(error).splitlines()[0]}") from error
