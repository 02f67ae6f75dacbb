"""Reads the `do` of a script's line. Names are looked up later, since they depend on who follows it."""

import re
from typing import NamedTuple

from fracas_sim import limits
from fracas_sim.kernel.scripts import Deed, Pick
from fracas_sim.scenario import spelling
from fracas_sim.scenario.problems import Unreadable, plain, quote
from fracas_sim.scenario.script_words import Words

PICKS = {pick.name.lower(): pick for pick in Pick} | {"closest": Pick.NEAREST, "furthest": Pick.FARTHEST}
_DEEDS = {deed.name.lower().replace("_", " "): deed for deed in Deed}
_DEEDS |= dict.fromkeys(("wait", "pass"), Deed.END_TURN)
_CONDITIONAL = re.compile(r"\s*(?:if|when)\s+(\S.*?)(?:,?\s(?:then do|then|do)\s(.*))?", re.IGNORECASE | re.DOTALL)
_LONGEST_LINE = 500
_FORMS = {
    Deed.ATTACK: "attack [WHOM] [with WEAPON]",
    Deed.USE: "use ABILITY [on WHOM]",
    Deed.GRAPPLE: "grapple [WHOM]",
    Deed.SEIZE: "seize [from WHOM]",
    Deed.ASSIST: "assist [WHOM]",
    Deed.APPROACH: "approach [WHOM] [to 3 m]",
    Deed.RETREAT: "retreat [from WHOM] [to 12 m]",
    Deed.MOVE: "move to X, Y",
    Deed.WORK: "work [on TASK]",
}


class Whom(NamedTuple):
    """All of it may be left unsaid."""

    pick: Pick | None = None
    side: str = ""  # "enemy", "ally" or "self".
    name: str = ""


class Do(NamedTuple):
    deed: Deed
    whom: Whom = Whom()
    thing: str = ""  # The name of a weapon, an ability or a task.
    metres: int | None = None
    square: tuple[int, int] = (0, 0)


def read_do(text: str) -> Do:
    """Raises `Unreadable`."""
    words = Words(text)
    if not words:
        raise Unreadable('do is required: an action, such as "attack nearest"')
    if cause := misplaced_when(text):
        raise Unreadable(cause)
    words.take("play as", "play")
    word = words.choose("action", _DEEDS)
    do = _details(_DEEDS[word], words)
    if words:
        raise Unreadable(f'cannot read {quote(words.until())} here; the form is "{_FORMS.get(do.deed, word)}"')
    return do


def misplaced_when(text: str) -> str | None:
    """What to write instead, if this is a sentence such as "if hp < 2 then flee"."""
    if not (parts := _CONDITIONAL.fullmatch(" ".join(text[:_LONGEST_LINE].split()))):
        return None
    when, do = (quote(part) if set(part) & set(",:[]{}#") else plain(part) for part in (parts[1], parts[2] or "..."))
    return f"a line with a test has two keys; write {{when: {when}, do: {do}}}"


def _details(deed: Deed, words: Words) -> Do:
    if deed == Deed.ATTACK:
        return Do(deed, _whom(words), words.name("a weapon") if words.take("with") else "")
    if deed == Deed.USE:
        ability = words.name("an ability", "on")
        return Do(deed, _whom(words) if words.take("on") else Whom(), ability)
    if deed == Deed.WORK:
        return Do(deed, thing=words.name("a task") if words.take("on") else "")
    if deed == Deed.MOVE:
        return Do(deed, square=_square(words))
    if deed > Deed.RETREAT:
        return Do(deed)
    words.take("from")
    whom = _whom(words)
    if deed < Deed.APPROACH or not words.take("to"):
        return Do(deed, whom)
    words.take("within")
    metres = spelling.read_metres(words.until())
    if not 0 <= metres <= limits.FIGURE:
        raise Unreadable(f"the metres must be from 0 to the limit of {limits.FIGURE:,}")
    return Do(deed, whom, metres=metres)


def _whom(words: Words) -> Whom:
    text = words.until("with", "to")
    phrase = Words(text)
    phrase.take("the", "an", "a")
    pick, side = PICKS.get(phrase.take(*PICKS)), phrase.take("enemy", "ally", "self", "target")
    return Whom(name=Words(text).name("a combatant")) if phrase else Whom(pick, side * (side != "target"))


def _square(words: Words) -> tuple[int, int]:
    has_to, _bracket = words.take("to"), words.take("[")
    x, _comma, y, _bracket = words.until(","), words.take(","), words.until("]"), words.take("]")
    if x.startswith("(") and y.endswith(")"):
        x, y = x[1:].strip(), y[:-1].strip()
    if not (has_to and x and y):
        raise Unreadable('the form is "move to X, Y", in quotes; or use approach, retreat or take cover')
    square = spelling.read_whole(x), spelling.read_whole(y)
    if max(map(abs, square)) > limits.COORDINATE:
        raise Unreadable(f"this is over the limit of {limits.COORDINATE:,} either way")
    return square
