"""Expands the shorthand of a study file, and a range of distances, to the long forms that the reader knows."""

import json
import re
from collections.abc import Callable
from typing import Any

from fracas.v1.estimate_pb2 import Difficulty
from fracas.v1.study_pb2 import Measure
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, ParseError, join_names, quote
from fracas_sim.formats import scalars
from fracas_sim.formats.yaml_nodes import Document, Node, list_node, mapping_node

_BARE_WILDCARD = re.compile(r"""(?m)(^[ -]*+|[{\[,:] *+)(\*\.(?:[^:,{}\[\]#"'\r\n]|\[[0-9]+\])*+)""")
_NUMBER = r"([0-9]*\.?[0-9]++ ?%?)"
_BETWEEN = re.compile(rf"(?:between |from )?{_NUMBER} ?(?:\.\.\.?|…|-|to|and) ?{_NUMBER}")
_AT_LEAST = re.compile(rf"(?:at least|over|above|more than|min|>=?|≥) ?{_NUMBER}|{_NUMBER} ?(?:\.\.|\+|or more)")
_AT_MOST = re.compile(rf"(?:at most|under|below|less than|up to|max|<=?|≤|\.\.) ?{_NUMBER}|{_NUMBER} or less")
_MEAN_MEASURES = [
    word
    for word, number in scalars.enum_words(Measure.DESCRIPTOR).items()
    if Measure.MEASURE_ROUNDS <= number <= Measure.MEASURE_LUCK_SPENT
]
_LABELS = {word: word for word in scalars.enum_words(Difficulty.Label.DESCRIPTOR) if word != "withheld"}
_OTHER_KINDS = {"compare", "weights", "sweep", "tune", "check", "checks", "expect"}
_LABEL_RANGES = (
    (
        re.compile(r"(?:between |from )?([a-z]++) ?(?:\.\.\.?|…|-|to |and |or (?!easier|harder)) ?([a-z]++)"),
        ("min", "max"),
    ),
    (re.compile(r"(?:at least|min|>=|≥) ?([a-z]++)|([a-z]++) or harder"), ("min",)),
    (re.compile(r"(?:at most|up to|max|<=|≤) ?([a-z]++)|([a-z]++) or easier"), ("max",)),
)
_HOURS = re.compile(r"([0-9.]++) ?(?:h|hrs?|hours?)", re.IGNORECASE)


def parse_study_document(text: str, cancel: Cancel, is_editable: bool = False) -> Document:
    document = _parse_with_wildcards(text, cancel, is_editable)
    if document.root is not None:
        _rename_day(document.root)
    return document


def _rename_day(root: Node) -> None:
    """Beside another kind of study, `day` is the field `over_day`."""
    for number, (key, value) in enumerate(root.pairs() if _keys(root) & _OTHER_KINDS else ()):
        if scalars.fold(key.text or "") == "day":
            is_empty = value.bare and not value.text  # It must be reported, and not taken for a study with no day.
            root.items[2 * number : 2 * number + 2] = (
                Node(key.line, "over_day"),
                mapping_node(key.line) if is_empty else value,
            )


def _parse_with_wildcards(text: str, cancel: Cancel, is_editable: bool) -> Document:
    """YAML reads a path that starts with `*` as an alias, so if parsing fails, quote such paths and try again."""
    try:
        return Document(text, cancel, is_editable)
    except InvalidInput:
        quoted = _BARE_WILDCARD.sub(lambda match: f'{match[1]}"{match[2].rstrip()}" ', text)
        if quoted == text:
            raise
    return Document(quoted, cancel, is_editable)


def is_scenario(root: Node) -> bool:
    return "sides" in (keys := _keys(root)) and "scenario" not in keys


def _keys(node: Node) -> set[str]:
    return {scalars.fold(key.text or "") for key, _ in node.pairs()}


def _as_text(node: Node) -> Node:
    """A value's type is known only once its path is resolved, so until then it is kept as text."""
    return node if node.text is not None else Node(node.line, json.dumps(_to_data(node), ensure_ascii=False))


def _to_data(node: Node) -> Any:
    if node.is_mapping:
        return {key.text or "": _to_data(value) for key, value in node.pairs()}
    return [_to_data(item) for item in node.items] if node.text is None else node.text or None


def as_list(node: Node) -> Node:
    return list_node(node.line, [node]) if node.is_mapping or node.text is not None else node


def _expand_by_path(node: Node, entry: Callable[[Node, Node], Node]) -> Node:
    """Each `path: value` becomes an entry. They may be in one set of keys, or in a list of them."""
    entries: list[Node] = []
    for item in as_list(node).items:
        if item.is_mapping and "path" not in _keys(item):
            entries += [entry(key, value) for key, value in item.pairs()]
        else:
            entries.append(item if item.text is None else mapping_node(item.line, path=item))
    return list_node(node.line, entries)


def _expand_change(path: Node, value: Node) -> Node:
    return mapping_node(path.line, path=path, value=value)


def _expand_axis(path: Node, values: Node) -> Node:
    if _keys(values) and _keys(values) <= {"values", "add"}:
        return mapping_node(path.line, path=path, **{scalars.fold(k.text or ""): value for k, value in values.pairs()})
    if values.is_mapping:
        raise ParseError(f"the values for {quote(path.text or '')} are a list, a range such as 1..8, or add: 1..8")
    return mapping_node(path.line, path=path, values=values)


def _expand_distance(node: Node) -> Node:
    ends = scalars.split_range(node.text or "")
    return mapping_node(node.line, min=Node(node.line, ends[0]), max=Node(node.line, ends[1])) if ends else node


def _expand_scenario_ref(node: Node) -> Node:
    if node.text is not None:
        return mapping_node(node.line, file=node)
    return node if _keys(node) in ({"file"}, {"scenario"}) else mapping_node(node.line, scenario=node)


def _expand_bounds(node: Node) -> Node:
    if node.text is None:
        return node
    typed = " ".join(scalars.normalise(node.text[:100]).lower().split())
    for pattern, ends in (_BETWEEN, ("min", "max")), (_AT_LEAST, ("min",)), (_AT_MOST, ("max",)):
        if match := pattern.fullmatch(typed):
            numbers = [number for number in match.groups() if number]
            sign = "%" * ("%" in typed)
            nodes = {end: Node(node.line, n.rstrip("%") + sign) for end, n in zip(ends, numbers, strict=True)}
            return mapping_node(node.line, **nodes)
    raise ParseError(f"{quote(node.text)} is not a range; write 60% to 80%, at least 60% or at most 5")


def _expand_labels(node: Node) -> Node:
    if node.text is None:
        if not node.is_mapping and len(node.items) != 2:
            raise ParseError("write one label, or a range such as moderate to hard")
        return node if node.is_mapping else mapping_node(node.line, min=node.items[0], max=node.items[1])
    typed = " ".join(scalars.normalise(node.text[:100]).lower().split())
    for pattern, ends in _LABEL_RANGES:
        if match := pattern.fullmatch(typed):
            labels = [_label_node(node, word) for word in match.groups() if word]
            ranks = [list(_LABELS).index(label.text or "") for label in labels]
            if " or " in typed and max(ranks) - min(ranks) > 1:
                raise ParseError("a range includes the labels between its ends; write it with to, as in easy to hard")
            return mapping_node(node.line, **dict(zip(ends, labels, strict=True)))
    if " " in typed:  # The nearest label would be a bad suggestion for "not deadly".
        raise ParseError(f"{quote(node.text)} is not a difficulty; write hard, moderate to hard or at most hard")
    return mapping_node(node.line, min=(label := _label_node(node, node.text)), max=label)


def _label_node(node: Node, word: str) -> Node:
    return Node(node.line, scalars.parse_word(word, "difficulty", _LABELS))


def _reject_percent(node: Node) -> Node:
    """For a measure that is a mean, where a percentage would be taken for hundredths."""
    if any("%" in scalars.normalise(part.text or "") for part in (node, *node.items)):
        raise ParseError("this measure is not a chance, so give its values in its own units, with no %")
    return node


def _expand_tune(node: Node) -> Node:
    """A target that is a word is a difficulty label."""
    for number, (key, value) in enumerate(node.pairs()):
        word = scalars.fold(value.text or "")
        if scalars.fold(key.text or "") == "target" and word.isalpha() and word not in ("null", "nan", "inf"):
            if len((value.text or "").split()) > 1:
                raise ParseError(f"a target is a number or one label: {join_names(_LABELS, len(_LABELS))}")
            node.items[2 * number : 2 * number + 2] = Node(key.line, "difficulty"), _label_node(value, value.text or "")
    values = {scalars.fold(k.text or ""): scalars.fold(v.text or "") for k, v in node.pairs()}
    is_mean = values.get("measure", "") in map(scalars.fold, _MEAN_MEASURES)
    return _reject_percent(node) if is_mean else node


def _expand_measure(node: Node) -> Node:
    """To win a day is to survive it."""
    return Node(node.line, "win") if scalars.fold(node.text or "") in ("survive", "survives", "survival") else node


def _nest_list(node: Node, key: str) -> Node:
    """A list is short for a mapping with that list under `key`."""
    return node if node.is_mapping or node.text is not None else mapping_node(node.line, **{key: node})


def _expand_weights(node: Node) -> Node:
    is_all = scalars.fold(node.text or "") in ("all", "yes", "true", "on")
    return mapping_node(node.line) if is_all else _nest_list(node, "stats")


def _expand_day_step(node: Node) -> Node:
    """A lone word is a key with an empty value."""
    return node if node.text is None else mapping_node(node.line, **{node.text: mapping_node(node.line)})


def _expand_day_fight(node: Node) -> Node:
    """A list is its foes, and a file's name its scenario."""
    is_file = (node.text or "").lower().endswith((".yaml", ".yml", ".json"))
    return mapping_node(node.line, scenario=node) if is_file else _nest_list(node, "foes")


def _expand_hours(node: Node) -> Node:
    return Node(node.line, match[1]) if (match := _HOURS.fullmatch(scalars.normalise(node.text or ""))) else node


def _expand_restocks(node: Node) -> Node:
    for item in (listed := as_list(node)).items:
        if len(item.items) == 2 and item.is_mapping and not _keys(item) & {"item", "upto", "price", "<<"}:
            raise ParseError("write an item's name, or how many to have, as in {item: bullets, up_to: 20}")
    return listed


def _expand_price(node: Node) -> Node:
    return mapping_node(node.line) if scalars.fold(node.text or "") in ("free", "nothing", "none") else node


# By the field's full name, or else by its message's name.
EXPANDERS: dict[str, Callable[[Node], Node]] = {
    "Change": lambda node: _expand_by_path(node, _expand_change),
    "Axis": lambda node: _expand_by_path(node, _expand_axis),
    "Change.value": _as_text,
    "Axis.values": lambda node: list_node(node.line, [_as_text(item) for item in as_list(node).items]),
    **dict.fromkeys(("Axis.add", "Sweep.parties", "Sweep.foes", "Weights.stats", "Variant"), as_list),
    "Distance": _expand_distance,
    "ScenarioRef": _expand_scenario_ref,
    "Bounds": _expand_bounds,
    **{f"Expectation.{mean}": lambda node: _expand_bounds(_reject_percent(node)) for mean in _MEAN_MEASURES},
    "Tune": _expand_tune,
    **dict.fromkeys(("Tune.measure", "Compare.measure", "Weights.measure"), _expand_measure),
    "DifficultyRange": _expand_labels,
    "Compare": lambda node: _nest_list(node, "variants"),
    "Weights": _expand_weights,
    "Day": lambda node: _nest_list(node, "steps"),
    "Day.steps": lambda node: list_node(node.line, [_expand_day_step(item) for item in as_list(node).items]),
    "DayFight": _expand_day_fight,
    "DayFight.foes": as_list,
    "DayStop.rest": _expand_hours,
    "Restock": _expand_restocks,
    "Goods": _expand_price,
}
