"""Reads the forms in which stat blocks print types of damage, recharge rolls, ranges and events."""

import re

from fracas.v1.abilities_pb2 import Ability
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.formats.yaml_nodes import Node, list_node

TYPE_LISTS = ("resists", "vulnerable", "immune")
RECHARGE = r"([1-6]) ?(?:\+|(?:-|to) ?6)"

_TYPE_SEPARATOR = re.compile(r"[,;\n]|(?<=\s)(?:and|&)(?=\s)", re.IGNORECASE)
_TWO_RANGES = re.compile(r"([0-9]{1,6}) ?/ ?([0-9]{1,6})( ?[a-z']{1,6})?\.?", re.IGNORECASE)
_EVENTS = scalars.enum_words(Ability.When.DESCRIPTOR)
_EVENT_PATTERNS = {  # How people say it, and what to write. The first that matches is suggested.
    r"[<>=%]": "that under test, and an event under when",
    r"\bmiss": "when: rolls and test: margin < 0",
    r"\bcrit": "when: critical",
    r"\b(?:(?:is|gets?|when|on being) (?:hit|damaged|struck)|takes? damage)": "when: is_hit",
    r"\b(?:attacked|targeted)": "when: is_attacked",
    r"\b(?:dies|death|dead|killed|down|downed|dropped|falls)\b": "when: goes_down",
    r"\b(?:drops?|kills?)\b": "when: drops",
    r"\b(?:bloodied|half)\b": "when: half_health",
    r"\b(?:enters?|approaches)\b": "when: enemy_enters",
    r"\b(?:leaves?|moves away)\b": "when: enemy_leaves",
    **{f"end.*{unit}|{unit}.*end": f"when: {unit}_ends" for unit in ("turn", "round")},
    **{f"(?:start|begin).*{unit}|{unit}.*(?:start|begin)": f"when: {unit}_starts" for unit in ("turn", "round")},
    **{rf"\b{verb}s?\b": f"when: {verb}s" for verb in ("hit", "attack", "roll")},
}
_OTHER_PARTY = re.compile(r"(?:(?:when|an|any) )*(ally|enemy)(?:['’]?s)? (.+)")


def expand_types(node: Node) -> Node:
    """`fire, cold and acid` is a list."""
    if node.text is None:
        return node
    words = filter(None, map(str.strip, _TYPE_SEPARATOR.split(node.text, 2 * limits.DAMAGE_TYPES + 2)))
    return list_node(node.line, [Node(node.line, word) for word in words])


def parse_recharge(text: str) -> int:
    """`5`, `5+` or `5-6`."""
    if found := re.fullmatch(RECHARGE, scalars.normalise(text)):
        return int(found[1])
    try:
        return scalars.parse_int(text)
    except ParseError:
        raise ParseError(f"{quote(text)} is not the top of a d6; write it like 5, 5+ or 5-6") from None


def parse_range(text: str) -> int:
    if (found := _TWO_RANGES.fullmatch(scalars.normalise(text))) and int(found[1]) > 1:
        near, far = (f"{number}{found[3] or ''}" for number in found.groups()[:2])
        raise ParseError(f"{quote(text)} is two ranges; write range: {near} and long_range: {far}")
    return scalars.parse_metres(text)


def parse_event(text: str) -> int:
    """An ability's `when`. A phrase is never guessed at, but its error says what to write."""
    if text in Ability.When.DESCRIPTOR.values_by_name:  # As proto JSON writes it.
        return Ability.When.Value(text)
    try:
        return scalars.parse_word(text, "event", _EVENTS)
    except scalars.UnknownName:
        if advice := _advice_on_event(" ".join(re.split(r"[\s_-]+", text[:100].lower()))):
            raise ParseError(f"unknown event {quote(text)}; write {advice}") from None
        raise


def _advice_on_event(phrase: str) -> str | None:
    other = _OTHER_PARTY.fullmatch(phrase)
    rest = other[2] if other else phrase
    advice = next((advice for pattern, advice in _EVENT_PATTERNS.items() if re.search(pattern, rest)), None)
    takes_who = advice and advice.startswith("when: ") and not advice.startswith(("when: enemy_", "when: round_"))
    return f"who: {other[1]} and {advice}" if other and takes_who else advice


EXPANDERS = {f"Member.{name}": expand_types for name in TYPE_LISTS}
PARSERS = {"Ability.recharge": parse_recharge, "Ability.when": parse_event, "Weapon.range": parse_range}
