"""Parses the `do` of a script line. Names are bound later, since they depend on who follows the script."""

import re
from typing import NamedTuple

from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.action_kinds import ActionItem, ActionKind
from fracas_sim.kernel.model.script import ScriptCommand, TargetSelector, signature_of
from fracas_sim.scenario.script.tokens import Tokens

SELECTORS = {selector.name.lower(): selector for selector in TargetSelector}
SELECTORS |= {"closest": TargetSelector.NEAREST, "furthest": TargetSelector.FARTHEST}
_KINDS: list[ActionKind | ScriptCommand] = [*ActionKind, *ScriptCommand]
_ACTIONS = {kind.name.lower().replace("_", " "): kind for kind in _KINDS}
_ACTIONS |= dict.fromkeys(("wait", "pass"), ActionKind.END_TURN)
_ACTIONS |= {"shut": ActionKind.CLOSE, "go": ActionKind.MOVE}
_ACTIONS |= dict.fromkeys(("break line of sight", "get out of sight"), ScriptCommand.BREAK_SIGHT)
_ACTIONS |= dict.fromkeys(
    (f"hold {article}{noun}" for noun in ("doorway", "door") for article in ("", "a ", "the ")),
    ScriptCommand.HOLD_DOORWAY,
)
_AT_LONG_RANGE = re.compile(r"(.*\S)\s+at\s+long[\s_-]+range\s*", re.IGNORECASE | re.DOTALL)
MOVE_HINT = 'the form is "move to X, Y", in quotes, or "move to AREA"; or use approach, retreat or take cover'
_SPECIAL_SYNTAX: dict[int, str] = {
    ScriptCommand.APPROACH: "approach [WHOM] [to 3 m]",
    ScriptCommand.RETREAT: "retreat [from WHOM] [to 12 m]",
    ActionKind.MOVE: "move to X, Y",
    ActionKind.ATTACK: "attack [WHOM] [with WEAPON] [at long range]",
    ActionKind.RELOAD: "reload [WEAPON]",
}
_SYNTAX_BY_ITEM = {
    ActionItem.NONE: "{word}{whom}",
    ActionItem.WEAPON: "{word}{whom} [with WEAPON]",
    ActionItem.TARGET_WEAPON: "{word} [from WHOM]",
    ActionItem.ABILITY: "{word} ABILITY [on WHOM]",
    ActionItem.TASK: "{word} [on TASK]",
    ActionItem.DOOR: "{word} [DOOR]",
}


class ParsedTarget(NamedTuple):
    """Each part is optional."""

    selector: TargetSelector | None = None
    side: str = ""  # "enemy", "ally" or "self".
    name: str = ""


class ParsedAction(NamedTuple):
    kind: ActionKind | ScriptCommand
    target: ParsedTarget = ParsedTarget()
    item: str = ""  # The name of a weapon, an ability, a task, a door or an area.
    metres: int | None = None
    square: tuple[int, int] = (0, 0)
    at_long_range: bool = False


def parse_do(text: str) -> ParsedAction:
    far = _AT_LONG_RANGE.fullmatch(text)
    tokens = Tokens(far[1] if far else text)
    if not tokens:
        raise ParseError('do is required: an action, such as "attack nearest"')
    if hint := scalars.misplaced_when_hint(text):
        raise ParseError(hint)
    tokens.take("play as", "play")
    word = tokens.choose("action", _ACTIONS)
    action = _parse_arguments(_ACTIONS[word], tokens)
    if tokens:
        signature = signature_of(action.kind)
        syntax = _SPECIAL_SYNTAX.get(action.kind, _SYNTAX_BY_ITEM[signature.item])
        syntax = syntax.format(word=word, whom=" [WHOM]" if signature.target else "")
        raise ParseError(f'cannot read {quote(tokens.until())} here; the form is "{syntax}"')
    if far and action.kind != ActionKind.ATTACK:
        raise ParseError("only an attack can be made at long range")
    return action._replace(at_long_range=bool(far))


def _parse_arguments(kind: ActionKind | ScriptCommand, tokens: Tokens) -> ParsedAction:
    signature, target = signature_of(kind), ParsedTarget()
    if kind == ActionKind.MOVE:
        return _parse_move(tokens)
    if signature.item == ActionItem.DOOR:
        return ParsedAction(kind, item=_parse_door(tokens))
    if signature.item == ActionItem.ABILITY:
        ability = tokens.name("an ability", "on")
        return ParsedAction(kind, _parse_target(tokens) if tokens.take("on") else target, ability)
    if signature.item == ActionItem.TASK:
        return ParsedAction(kind, item=tokens.name("a task") if tokens.take("on") else "")
    if kind == ActionKind.RELOAD:
        return ParsedAction(kind, item=tokens.name("a weapon") if tokens else "")
    if signature.item == ActionItem.WEAPON:
        target = _parse_target(tokens)
        return ParsedAction(kind, target, tokens.name("a weapon") if tokens.take("with") else "")
    if not signature.target:
        return ParsedAction(kind)
    tokens.take("from")
    target = _parse_target(tokens)
    if isinstance(kind, ActionKind) or not tokens.take("to"):
        return ParsedAction(kind, target)
    tokens.take("within")
    metres = scalars.parse_metres(tokens.until())
    if not 0 <= metres <= limits.FIGURE:
        raise ParseError(f"the metres must be from 0 to the limit of {limits.FIGURE:,}")
    return ParsedAction(kind, target, metres=metres)


def _parse_target(tokens: Tokens) -> ParsedTarget:
    text = tokens.until("with", "to")
    phrase = Tokens(text)
    phrase.take("the", "an", "a")
    selector, side = SELECTORS.get(phrase.take(*SELECTORS)), phrase.take("enemy", "ally", "self", "target")
    if phrase:
        return ParsedTarget(name=Tokens(text).name("a combatant"))
    return ParsedTarget(selector, side * (side != "target"))


def _parse_door(tokens: Tokens) -> str:
    """Its name, or "" for the nearest that needs it."""
    text = tokens.until()
    phrase = Tokens(text)
    phrase.take("the", "a", "any")
    phrase.take("nearest", "closest")
    is_any = phrase.take("door", "doors") or not text
    return "" if is_any and not phrase else Tokens(text).name("a door")


def _parse_move(tokens: Tokens) -> ParsedAction:
    has_to, has_bracket = tokens.take("to", "into"), tokens.take("[")
    x, has_comma, y, _bracket = tokens.until(","), tokens.take(","), tokens.until("]"), tokens.take("]")
    if has_to and x and not (has_bracket or has_comma):
        return ParsedAction(ActionKind.MOVE, item=Tokens(x).name("an area"))
    if x.startswith("(") and y.endswith(")"):
        x, y = x[1:].strip(), y[:-1].strip()
    if not (has_to and x and y):
        raise ParseError(MOVE_HINT)
    square = scalars.parse_int(x), scalars.parse_int(y)
    if max(map(abs, square)) > limits.COORDINATE:
        raise ParseError(f"this is over the limit of {limits.COORDINATE:,} in either direction")
    return ParsedAction(ActionKind.MOVE, square=square)
