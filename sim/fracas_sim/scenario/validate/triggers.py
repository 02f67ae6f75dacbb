"""Validates how an ability's event, test and effects fit together (N9). None of it depends on the rules in force."""

import re
from collections.abc import Iterator

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.scenario_pb2 import Member
from fracas_sim import limits
from fracas_sim.errors import ParseError, Problems, join_names, quote
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.kernel.model.script import Subject
from fracas_sim.scenario.bestiary import summons
from fracas_sim.scenario.resolve import abilities
from fracas_sim.scenario.script.parse_when import ParsedTest, parse_when, reads_attack
from fracas_sim.scenario.validate.amounts import without_label

BEFORE_ATTACK = (Ability.WHEN_ATTACKS, Ability.WHEN_IS_ATTACKED)

_OF_ATTACK = (*BEFORE_ATTACK, Ability.WHEN_ROLLS, Ability.WHEN_CRITICAL, Ability.WHEN_HITS, Ability.WHEN_IS_HIT)
_OF_EFFECT = (Ability.WHEN_ATTACKS, Ability.WHEN_ROLLS, Ability.WHEN_CRITICAL, Ability.WHEN_HITS, Ability.WHEN_DROPS)
_OF_ROUND = (Ability.WHEN_ROUND_STARTS, Ability.WHEN_ROUND_ENDS)
_SINGLE_TARGET_EFFECTS = ("attack", "modify", "redirect", "summon")
_ANY_WEAPON = ("melee", "any", "fists")
_NUMBER = re.compile(r"[0-9]+ ?(%)?")

_Errors = Iterator[tuple[str, str]]  # A field, and what is wrong with it.


def validate_trigger(ability: Ability, path: str, problems: Problems, *, is_effect: bool = False) -> None:
    """One that still has a `from` may inherit any key, so only its own values are checked."""
    tests = _parse_tests(ability.test, f"{path}.test", problems) if ability.HasField("test") else []
    if ability.HasField("attack") and not scalars.fold(ability.attack):
        problems.add_error(f"{path}.attack", "an attack is melee, any or the name of a weapon")
    _validate_summon(ability, f"{path}.summon", problems)
    if not ability.HasField("base") and not any(problems.is_invalid(f"{path}.{key}") for key in ("when", "use")):
        for field, message in _conflicts(ability, tests, is_effect):
            problems.add_error(f"{path}.{field}", message)


def fits_only_a_weapon(entry: Ability) -> bool:
    """Whether a bestiary's ability is valid as a weapon's effect, whose `when` has a default, and not on its own."""
    tests = _parse_tests(entry.test, "test", Problems()) if len(entry.test) <= limits.SCRIPT_TEXT_LENGTH else []
    return any(_conflicts(entry, tests, is_effect=False)) and not any(_conflicts(entry, tests, is_effect=True))


def validate_mutation(mutation: Ability, path: str, problems: Problems) -> None:
    """Anyone on any side may draw it."""
    if mutation.HasField("summon"):
        problems.add_error(f"{path}.summon", "a mutation cannot summon, since any side may draw it")
    if mutation.attack and scalars.fold(mutation.attack) not in _ANY_WEAPON:
        problems.add_error(f"{path}.attack", "anyone may draw a mutation, so its attack is melee, any or fists")


def validate_morale_test(member: Member, path: str, problems: Problems) -> None:
    if number := _NUMBER.fullmatch(scalars.normalise(member.morale.when)):
        example = f"health < {number[0] if number[1] else '50%'}"
        problems.add_error(
            path, f"morale is a test, such as {quote(example)}, and not a number; for a roll, add a check"
        )
    tests = _parse_tests(member.morale.when, path, problems)
    if any(test.subject == Subject.TARGET for test in tests):
        problems.add_error(path, "morale has no target to test; for any enemy or ally, write enemy or ally")
    elif reads_attack([tests]):
        problems.add_error(path, 'morale is tested as a turn starts, when there is no roll, margin or "attack is"')


def _parse_tests(text: str, path: str, problems: Problems) -> list[ParsedTest]:
    if not text.strip():
        problems.add_error(path, 'give a test, such as "health < 50%"')
    groups = None if problems.is_invalid(path) else problems.attempt(path, parse_when, text)
    return [test for group in groups or () for test in group]


def _validate_summon(ability: Ability, path: str, problems: Problems) -> None:
    summon = ability.summon
    if summon.HasField("count"):
        problems.attempt(f"{path}.count", _validate_count, ability)
    problems.attempt(f"{path}.base", summons.validate_source, summon.base)


def _validate_count(ability: Ability) -> None:
    without_label(dice_notation.parse(ability.summon.count))
    if (most := summons.max_per_use(ability)) is not None and most < 1:
        raise ParseError("this is never 1 or more, so nobody would come")


def _conflicts(ability: Ability, tests: list[ParsedTest], is_effect: bool) -> _Errors:
    when = ability.when or Ability.WHEN_HITS if is_effect else abilities.when(ability)
    misplaced = list(_effect_conflicts(ability, when) if is_effect else _use_conflicts(ability, when))
    yield from misplaced or _event_conflicts(ability, when, tests)
    yield from _conflicts_among_effects(ability)


def _effect_conflicts(effect: Ability, when: int) -> _Errors:
    if effect.use not in (Ability.USE_UNSPECIFIED, Ability.USE_PASSIVE):
        yield "use", "a weapon's effect is passive; to limit it, give it uses"
    if when not in _OF_EFFECT:
        yield "when", f"only its weapon's attacks set off an effect, so its when is one of {_words(_OF_EFFECT)}"
    if effect.who > Ability.WHO_SELF:
        yield "who", "only its owner's attacks set off a weapon's effect; list this among the abilities instead"


def _use_conflicts(ability: Ability, when: int) -> _Errors:
    if ability.when and not when:
        yield "when", "only a passive ability has a when; to limit one, give it uses"
    elif when == Ability.WHEN_ALWAYS and (others := [e for e in abilities.effects(ability) if e != "condition"]):
        yield "when", f"a passive ability with {others[0]} must say when it works, such as turn_starts, hits or is_hit"
    elif when in (Ability.WHEN_UNSPECIFIED, Ability.WHEN_ALWAYS):
        given = {"who": ability.who > Ability.WHO_SELF, "reaction": ability.reaction}
        if when == Ability.WHEN_ALWAYS:
            given |= {"repeats": ability.repeats, "test": bool(ability.test), "recharge": bool(ability.recharge)}
        what = "always works" if when else "is chosen"
        for field in (field for field, is_given in given.items() if is_given):
            yield field, f"an ability that {what} takes no {field}; give it an event as its when"
        is_free = (ability.HasField("ap") and not ability.ap) or (ability.HasField("actions") and not ability.actions)
        if not when and ability.repeats and is_free:
            yield "repeats", "an ability that costs nothing cannot repeat, or a turn would never end"


def _event_conflicts(ability: Ability, when: int, tests: list[ParsedTest]) -> _Errors:
    if ability.who > Ability.WHO_SELF and when in (*_OF_ROUND, *abilities.STEP_EVENTS):
        why = "happens to everyone" if when in _OF_ROUND else "is always an enemy's step"
        yield "who", f"{_words((when,))} {why}, so it takes no who"
    if when not in _OF_ATTACK and reads_attack([tests]):
        yield "test", f'roll, margin and "attack is" need a when that is one of {_words(_OF_ATTACK)}'
    if ability.HasField("modify") and not ability.HasField("attack") and when not in BEFORE_ATTACK:
        yield "modify", f"there is no attack to modify; {_modify_advice(ability, when)}"
    if ability.redirect and when != Ability.WHEN_IS_ATTACKED:
        yield "redirect", "an attack can be redirected only with when: is_attacked"


def _modify_advice(ability: Ability, when: int) -> str:
    damage = scalars.normalise(ability.modify.damage)
    if when in (Ability.WHEN_HITS, Ability.WHEN_CRITICAL) and damage and not damage.startswith("-"):
        return f"for more damage after a hit, write damage: {quote(damage)} in place of modify"
    return "give when: attacks, when: is_attacked, or an attack of its own"


def _conflicts_among_effects(ability: Ability) -> _Errors:
    if ability.push and ability.pull:
        yield "pull", "an ability can push or pull, and not both"
    if ability.repeats and (ability.grant_ap or ability.grant_actions):
        yield "repeats", "an ability that grants AP or actions cannot repeat, or a turn might never end"
    single = [name for name in abilities.effects(ability) if name in _SINGLE_TARGET_EFFECTS]
    if single and ability.HasField("radius"):
        yield "radius", f"an ability with {single[0]} has one target, so it cannot have a radius"
    if ability.redirect and ability.HasField("attack"):
        yield "attack", "redirect is aimed at an ally and attack at an enemy; give each an ability of its own"
    elif ability.redirect and ability.who == Ability.WHO_ENEMY:
        yield "who", "only an attack on its owner or on an ally can be redirected"
    elif ability.redirect and ability.target not in (Ability.TARGET_UNSPECIFIED, Ability.TARGET_ALLY):
        yield "target", "redirect moves an attack between allies, so its target is ally"
    elif ability.HasField("attack") and ability.target not in (Ability.TARGET_UNSPECIFIED, Ability.TARGET_ENEMY):
        yield "target", "an attack is made on the ability's target, so that must be enemy"


def _words(events: tuple[int, ...]) -> str:
    return join_names(scalars.enum_word(Ability.When.DESCRIPTOR, event) for event in events)
