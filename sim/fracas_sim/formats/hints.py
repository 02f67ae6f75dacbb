"""What to write in place of a key or a value that stat blocks often have, and that a file cannot."""

import re

from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars

_REACTION = "list a reaction under abilities, with a when and reaction: true"
_ATTACKS = "for several attacks in a turn, give a weapon attacks or the member actions; list its attacks under weapons"
_SPENT = "a turn says what is left, and not what was spent: give ap, actions or metres"
_DAMAGE_KEYS = ("damage", "damagedealt", "damagetaken", "damagethisturn")
_DAMAGE = (
    "in the target's state, write the health that it has lost as health_lost, and as carried any damage of this turn "
    "that is left over toward its next threshold"
)
_LEFT = "what the actor has left belongs in progress, as in progress: {next: Ana, turn: {ap: 4}}"
_WHOSE = "turn holds what the actor has left, as in {ap: 4}; beside it, write next for the actor, and round"
_KEY_HINTS = {  # By message and folded key.
    **dict.fromkeys(("Member.reaction", "Member.reactions"), _REACTION),
    **dict.fromkeys(("Member.attack", "Member.attacks", "Member.multiattack"), _ATTACKS),
    **{f"Turn.{key}": _SPENT for key in ("apspent", "apused", "spent", "actionsused", "actionstaken", "moved")},
    **{f"{kind}.{key}": _DAMAGE for kind in ("Turn", "MemberState") for key in _DAMAGE_KEYS},
    "Turn.carried": _DAMAGE,
    **{f"{kind}.{key}": _LEFT for kind in ("Member", "MemberState") for key in ("apleft", "actionsleft", "metresleft")},
    **{f"MemberState.{key}": _LEFT for key in ("ap", "actions", "metres")},
    **{f"Turn.{key}": _WHOSE for key in ("next", "actor", "who", "round")},
}

_SWITCH = "a weapon's long_range is a distance, and only the switch in house_rules takes that word"
_VALUE_HINTS = {  # By field, and then by a pattern for the whole folded value.
    "Weapon.long_range": {
        "|".join(scalars.NOTHING_WORDS): f"{_SWITCH}; for no long range, make it equal to its range",
        "|".join(scalars.UNLIMITED_WORDS): f"{_SWITCH}; give a large number",
        "double": f"{_SWITCH}; give twice its range",
    },
    "Weapon.reload": {
        "true|yes|on": "reload is the AP that reloading takes; to reload after each attack, write clip: 1",
        "|".join(scalars.NOTHING_WORDS): "a weapon with no clip needs no reloading, so leave out reload",
    },
    "Progress.turn": {".+": _WHOSE},
    "Turn.aim": {".+": "write aim: true for an aimed attack, or under action points give the actor's state aiming_at"},
    "Member.traits": {".+": "a trait is object, robot or vehicle; list any other under abilities, with what it does"},
}


def key_hint(message_name: str, key: str) -> str | None:
    return _KEY_HINTS.get(f"{message_name}.{scalars.fold(key)}")


def describe_value_error(field: str, text: str, error: ParseError) -> str:
    """The hint for a value of a field such as `Weapon.reload`, or else the error's own message."""
    for pattern, hint in _VALUE_HINTS.get(field, {}).items():
        if re.fullmatch(pattern, scalars.fold(text)) and not _is_misspelling(error):
            return f"{quote(text)} is not valid here; {hint}"
    return str(error)


def _is_misspelling(error: ParseError) -> bool:
    if not isinstance(error, scalars.UnknownName):
        return False
    return scalars.closest_match(error.name, error.known, scalars.MISSPELLING_CUTOFF) is not None
