"""Reads a question about odds, and validates it in the same way as a scenario."""

import enum
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Side, Weapon
from fracas.v1.simulator_pb2 import CalculateOddsRequest
from fracas_sim import limits, rulesets
from fracas_sim.errors import ParseError, Problems, quote
from fracas_sim.exact_odds.attack_count import attacks_left
from fracas_sim.exact_odds.combatants import Participant, build_participant
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.formats.source import read_source
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import extend_chain, fill_in, resolve_name
from fracas_sim.scenario.resolve import abilities, defaults
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex
from fracas_sim.scenario.validate import in_progress, members
from fracas_sim.scenario.validate.ranges import validate_ranges
from fracas_sim.scenario.validate.scenario import validate_condition_name, validate_rules
from fracas_sim.scenario.validate.warnings import warn_of_odd_attributes, warn_of_target_words, warn_of_unread

_EVENTS_OF = {  # The events that a turn of attacks can cause, by whom they happen to.
    "actor": (Ability.WHEN_ATTACKS, Ability.WHEN_ROLLS, Ability.WHEN_CRITICAL, Ability.WHEN_HITS, Ability.WHEN_DROPS),
    "target": (Ability.WHEN_IS_ATTACKED, Ability.WHEN_IS_HIT, Ability.WHEN_HALF_HEALTH, Ability.WHEN_GOES_DOWN),
}


class QuestionKind(enum.Enum):
    """Each value lists the fields of `OddsQuestion` that select that kind."""

    DICE = ("dice",)
    CHECK = ("check", "luck", "effort", "successes")
    ATTACK = ("weapon", "attacks", "aim", "cover", "cover_grade", "long_range")


class Question(NamedTuple):
    """A validated question, with its bestiary entries and its weapon filled in."""

    message: OddsQuestion
    kind: QuestionKind
    rules: HouseRules
    actor: Participant
    target: Participant


def prepare_question(request: CalculateOddsRequest, problems: Problems, bestiaries: BestiaryChain) -> Question:
    """Raises `InvalidInput` with all the errors found."""
    bestiaries = extend_chain(request.bestiaries, bestiaries, Problems(problems.cancel))
    question = read_source(request, "question", OddsQuestion, problems)
    validate_ranges(question, "", problems)
    stub = Scenario(rules=question.rules, house_rules=question.house_rules)  # The validators need a scenario.
    kind, rules = _question_kind(question, problems), validate_rules(stub, problems)
    if rules is None or kind is None:
        raise problems.invalid_input()
    warn_of_unread(question, rules, problems)
    warn_of_target_words(rules, problems)
    _validate_options(question, rules, problems)
    for path in "actor", "target":
        resolve_name(getattr(question, path), path, stub, bestiaries, problems)
        fill_in(getattr(question, path), path, stub, bestiaries, problems)
        _fill_unused_stats(getattr(question, path), rules, needs_health=(path, kind) == ("target", QuestionKind.ATTACK))
        members.validate_member(getattr(question, path), rules, path, problems)
        warn_of_odd_attributes(getattr(question, path), rules, path, problems)
        stub.sides.append(Side(members=[getattr(question, path)]))
    if kind == QuestionKind.DICE:
        problems.attempt("dice", defaults.amount, question.dice, rules)
    elif kind == QuestionKind.CHECK:
        members.validate_check(question.check, rules, "check", problems, has_other_party=True)
    elif not problems.is_invalid("actor.base") and not problems.is_invalid("weapon"):
        resolve_name(question.weapon, "weapon", stub, bestiaries, problems)
        _resolve_weapon(question.weapon, question.actor, rules)
        fill_in(question.weapon, "weapon", stub, bestiaries, problems)
        members.validate_weapon(question.weapon, rules, "weapon", problems)
    actor, target = _read_participants(question, stub, rules, problems)
    if kind == QuestionKind.ATTACK:
        _validate_attack(question, actor, target, rules, problems)
    problems.raise_errors()
    if question.wounded:
        actor = actor._replace(combatant=actor.combatant._replace(wounded=True))
    return Question(question, kind, rules, actor, target)


def _question_kind(question: OddsQuestion, problems: Problems) -> QuestionKind | None:
    given = [field.name for field, value in question.ListFields() if value is not False]
    kinds = {kind: names[0] for kind in QuestionKind if (names := [name for name in given if name in kind.value])}
    if len(kinds) > 1:
        first, second, *_ = kinds.values()
        cause = f"ask about dice, a check or attacks, one at a time; {second} does not go with {first}"
        problems.add_error(second, cause)
        return None
    if kinds or "actor" in given or "target" in given:
        return next(iter(kinds), QuestionKind.ATTACK)
    if not problems.has_errors:
        problems.add_error("", "there is nothing to calculate; give dice, a check or a weapon")
    return None


def _validate_options(question: OddsQuestion, rules: HouseRules, problems: Problems) -> None:
    if question.HasField("effort") and question.HasField("successes"):
        problems.add_error("successes", "give effort or successes, and not both")
    has_tokens = rules.rolls == HouseRules.ROLLS_D20 and rules.luck_pool
    if question.luck and not (rules.rolls == HouseRules.ROLLS_D12 or has_tokens):
        problems.add_error("luck", "luck helps a check only under rolls: d12, or under rolls: d20 with luck_pool")
    if question.aim and rules.turn == HouseRules.TURN_MOVE_AND_ACTION:
        problems.add_error("aim", "only turn: two_actions and turn: action_points have aiming")
    if question.cover_grade and question.HasField("cover") and not question.cover:
        problems.add_error("cover_grade", "this puts the target in cover, but cover is false")
    if question.wounded and rules.harm != HouseRules.HARM_STUN_AND_WOUNDS:
        problems.add_error("wounded", "only harm: stun_and_wounds has a wounded penalty")


def _fill_unused_stats(member: Member, rules: HouseRules, *, needs_health: bool) -> None:
    """Some house rules leave speed or health with no default. A question that never reads them need not give them."""
    for field, default, placeholder in ("speed", defaults.stride, 0), ("health", defaults.health, limits.FIGURE):
        try:
            default(member, rules)
        except ParseError:
            if not member.HasField(field) and not (field == "health" and needs_health):  # type: ignore[arg-type]
                setattr(member, field, placeholder)


def _resolve_weapon(weapon: Weapon, actor: Member, rules: HouseRules) -> None:
    """Resolves, in place, a weapon that is not a bestiary entry: one of the actor's own, its fists, or plain dice."""
    owned = [Weapon(name=defaults.weapon_name(own, slot)) for slot, own in enumerate(actor.weapons.items)]
    for named, own in zip(owned, actor.weapons.items, strict=True):
        named.MergeFrom(own)
    owned.append(defaults.fists(rules))
    if weapon.HasField("base"):
        chosen = next((own for own in owned if scalars.fold(own.name) == scalars.fold(weapon.base)), None)
        if chosen is None and dice_notation.looks_like_dice(weapon.base):
            chosen = Weapon(damage=weapon.base)
    else:
        chosen = None if weapon.HasField("damage") else next(own for own in owned if attacks_left(own, actor) != 0)
    if chosen is not None:
        weapon.ClearField("base")
        if weapon.HasField("test"):
            chosen.ClearField("test")
        chosen.MergeFrom(weapon)
        weapon.CopyFrom(chosen)


def _read_participants(
    question: OddsQuestion, stub: Scenario, rules: HouseRules, problems: Problems
) -> list[Participant]:
    conditions, participants = ConditionTable(ScenarioIndex(stub), rules), []
    for path in "actor", "target":
        member: Member = getattr(question, path)
        given = [(f"state.conditions[{n}]", condition) for n, condition in enumerate(member.state.conditions)]
        owned = [(n, ability) for n, ability in enumerate(member.abilities.items) if ability.HasField("condition")]
        for inner, condition in given + [(f"abilities.items[{n}].condition", a.condition) for n, a in owned]:
            validate_condition_name(condition, conditions, f"{path}.{inner}", problems)
        if start := in_progress.validate_state(member, stub, rules, conditions, path, problems):
            participants.append(build_participant(member, start, stub, rules, conditions))
    problems.raise_errors()
    return participants


def _validate_attack(
    question: OddsQuestion, actor: Participant, target: Participant, rules: HouseRules, problems: Problems
) -> None:
    weapon, state = question.weapon, actor.member.state
    if defaults.is_object(actor.member):
        problems.add_error("actor", "an object never attacks")
    reach = defaults.long_range(weapon, actor.member, rules)
    if question.long_range and reach == defaults.weapon_range(weapon, actor.member):
        problems.add_error("long_range", "this weapon has no long range; give it a range and a long_range")
    names = [scalars.fold(name) for name in (target.member.name, target.member.id) if name]
    if rulesets.has_ap(rules) and state.HasField("aiming_at") and scalars.fold(state.aiming_at) not in names:
        problems.add_error("actor.state.aiming_at", f"{quote(state.aiming_at)} is not the target's name or id")
    for path, participant in ("actor", actor), ("target", target):
        if participant.start.health == 0:
            problems.add_error(path, "it is already down")
    _warn_of_triggers(question, problems)


def _warn_of_triggers(question: OddsQuestion, problems: Problems) -> None:
    for path, other in ("actor", "target"), ("target", "actor"):
        for slot, ability in enumerate(getattr(question, path).abilities.items):
            subject = {Ability.WHO_SELF: path, Ability.WHO_ENEMY: other}.get(abilities.who(ability), "")
            if abilities.when(ability) in _EVENTS_OF.get(subject, ()):
                name = quote(abilities.name(ability, slot))
                problems.warn(path, f"these odds leave out the passive ability {name}; an estimate includes it")
    if question.weapon.effects.items:
        problems.warn("weapon", "these odds leave out the weapon's effects; an estimate includes them")
