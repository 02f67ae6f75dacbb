"""The short forms of a study file, and a range of distances, each turned into the long form that the reader knows."""

import json
import re
from collections.abc import Callable
from typing import Any

from fracas.v1.study_pb2 import Measure
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import spelling
from fracas_sim.scenario.problems import InvalidInput, Unreadable, quote
from fracas_sim.scenario.tree import Document, Node

_BARE_WILDCARD = re.compile(r"""(?m)(^[ -]*+|[{\[,:] *+)(\*\.(?:[^:,{}\[\]#"'\r\n]|\[[0-9]+\])*+)""")
_FIGURE = r"([0-9]*\.?[0-9]++ ?%?)"
_BETWEEN = re.compile(rf"(?:between |from )?{_FIGURE} ?(?:\.\.\.?|…|-|to|and) ?{_FIGURE}")
_LEAST = re.compile(rf"(?:at least|over|above|more than|min|>=?|≥) ?{_FIGURE}|{_FIGURE} ?(?:\.\.|\+|or more)")
_MOST = re.compile(rf"(?:at most|under|below|less than|up to|max|<=?|≤|\.\.) ?{_FIGURE}|{_FIGURE} or less")
_MEANS = [word for word, n in spelling.enum_words(Measure.DESCRIPTOR).items() if n >= Measure.MEASURE_ROUNDS]
_HOURS = re.compile(r"([0-9.]++) ?(?:h|hrs?|hours?)", re.IGNORECASE)


def study_document(text: str, cancel: Cancel) -> Document:
    """YAML takes a path that starts with a wildcard for an alias, so one without quotes is given them."""
    try:
        return Document(text, cancel)
    except InvalidInput:
        quoted = _BARE_WILDCARD.sub(lambda found: f'{found[1]}"{found[2].rstrip()}" ', text)
        if quoted == text:
            raise
    return Document(quoted, cancel)


def is_a_scenario(root: Node) -> bool:
    return "sides" in (keys := _keys(root)) and "scenario" not in keys


def _keys(node: Node) -> set[str]:
    return {spelling.fold(key.text or "") for key in node.items[::2]} if node.is_mapping else set()


def _pairs(node: Node) -> list[tuple[Node, Node]]:
    return list(zip(node.items[::2], node.items[1::2], strict=True))


def _list(line: int, items: list[Node]) -> Node:
    node = Node(line, None)
    node.items = items
    return node


def mapping(line: int, /, **values: Node) -> Node:
    node = _list(line, [part for key, value in values.items() for part in (Node(line, key), value)])
    node.is_mapping = True
    return node


def _as_text(node: Node) -> Node:
    """A value is read only once its path has said what it is, so until then it travels as text."""
    return node if node.text is not None else Node(node.line, json.dumps(_data(node), ensure_ascii=False))


def _data(node: Node) -> Any:
    if node.is_mapping:
        return {key.text or "": _data(value) for key, value in _pairs(node)}
    return [_data(item) for item in node.items] if node.text is None else node.text or None


def _listed(node: Node) -> Node:
    return _list(node.line, [node]) if node.is_mapping or node.text is not None else node


def _by_path(node: Node, entry: Callable[[Node, Node], Node]) -> Node:
    """Each `path: value` becomes an entry. They may be in one set of keys, or in a list of them."""
    entries: list[Node] = []
    for item in _listed(node).items:
        if item.text is not None or "path" in _keys(item) or not item.is_mapping:
            entries.append(mapping(item.line, path=item) if item.text is not None else item)
        else:
            entries += [entry(key, value) for key, value in _pairs(item)]
    return _list(node.line, entries)


def _change(path: Node, value: Node) -> Node:
    return mapping(path.line, path=path, value=value)


def _axis(path: Node, values: Node) -> Node:
    if _keys(values) and _keys(values) <= {"values", "add"}:
        return mapping(path.line, path=path, **{spelling.fold(k.text or ""): value for k, value in _pairs(values)})
    if values.is_mapping:
        raise Unreadable(f"the values for {quote(path.text or '')} are a list, a range such as 1..8, or add: 1..8")
    return mapping(path.line, path=path, values=values)


def _distance(node: Node) -> Node:
    ends = spelling.split_span(node.text or "")
    return mapping(node.line, min=Node(node.line, ends[0]), max=Node(node.line, ends[1])) if ends else node


def _scenario_ref(node: Node) -> Node:
    if node.text is not None:
        return mapping(node.line, file=node)
    return node if _keys(node) in ({"file"}, {"scenario"}) else mapping(node.line, scenario=node)


def _bounds(node: Node) -> Node:
    if node.text is None:
        return node
    typed = " ".join(spelling.tidy(node.text[:100]).lower().split())
    for pattern, ends in (_BETWEEN, ("min", "max")), (_LEAST, ("min",)), (_MOST, ("max",)):
        if found := pattern.fullmatch(typed):
            figures = [figure for figure in found.groups() if figure]
            sign = "%" * ("%" in typed)
            return mapping(
                node.line, **{e: Node(node.line, f.rstrip("%") + sign) for e, f in zip(ends, figures, strict=True)}
            )
    raise Unreadable(f"{quote(node.text)} is not bounds; write 60% to 80%, at least 60% or at most 5")


def _without_percent(node: Node) -> Node:
    """For a measure that is a mean, where a percentage would be taken for hundredths."""
    if any("%" in spelling.tidy(part.text or "") for part in (node, *node.items)):
        raise Unreadable("this measure is not a chance, so give its figures in its own units, with no %")
    return node


def _tune(node: Node) -> Node:
    said = (
        {spelling.fold(k.text or ""): spelling.fold(v.text or "") for k, v in _pairs(node)} if node.is_mapping else {}
    )
    is_mean = said.get("measure", "") in map(spelling.fold, _MEANS)
    return _without_percent(node) if is_mean else node


def _compare(node: Node) -> Node:
    return node if node.is_mapping or node.text is not None else mapping(node.line, variants=node)


def _weights(node: Node) -> Node:
    if node.text is not None:
        return mapping(node.line) if spelling.fold(node.text) in ("all", "yes", "true", "on") else node
    return node if node.is_mapping else mapping(node.line, stats=node)


def _day(node: Node) -> Node:
    return node if node.is_mapping or node.text is not None else mapping(node.line, steps=node)


def _day_step(node: Node) -> Node:
    """A lone word is a key with nothing more said."""
    return node if node.text is None else mapping(node.line, **{node.text: mapping(node.line)})


def _day_fight(node: Node) -> Node:
    """A list is its foes, and a file's name its scenario."""
    if node.text is not None:
        return mapping(node.line, scenario=node) if node.text.lower().endswith((".yaml", ".yml", ".json")) else node
    return node if node.is_mapping else mapping(node.line, foes=node)


def _hours(node: Node) -> Node:
    return Node(node.line, found[1]) if (found := _HOURS.fullmatch(spelling.tidy(node.text or ""))) else node


def _restocks(node: Node) -> Node:
    for item in (listed := _listed(node)).items:
        if len(item.items) == 2 and item.is_mapping and not _keys(item) & {"item", "upto", "price", "<<"}:
            raise Unreadable("write an item's name, or how many to have, as in {item: bullets, up_to: 20}")
    return listed


def _price(node: Node) -> Node:
    return mapping(node.line) if spelling.fold(node.text or "") in ("free", "nothing", "none") else node


# By the field's full name, or else by its message's name.
LONG_FORMS: dict[str, Callable[[Node], Node]] = {
    "Change": lambda node: _by_path(node, _change),
    "Axis": lambda node: _by_path(node, _axis),
    "Change.value": _as_text,
    "Axis.values": lambda node: _list(node.line, [_as_text(item) for item in _listed(node).items]),
    **dict.fromkeys(("Axis.add", "Sweep.parties", "Sweep.foes", "Weights.stats", "Variant"), _listed),
    "Distance": _distance,
    "ScenarioRef": _scenario_ref,
    "Bounds": _bounds,
    **{f"Expectation.{mean}": lambda node: _bounds(_without_percent(node)) for mean in _MEANS},
    "Tune": _tune,
    "Compare": _compare,
    "Weights": _weights,
    "Day": _day,
    "Day.steps": lambda node: _list(node.line, [_day_step(item) for item in _listed(node).items]),
    "DayFight": _day_fight,
    "DayFight.foes": _listed,
    "DayStop.rest": _hours,
    "Restock": _restocks,
    "Goods": _price,
}
