"""Reads and checks a question about odds, with the checks that scenarios get."""

import enum
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Side, Weapon
from fracas.v1.simulator_pb2 import CalculateOddsRequest
from fracas_sim import limits
from fracas_sim.scenario import abilities, check, check_parts, defaults, notation, progress, spelling
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.bounds import check_bounds
from fracas_sim.scenario.conditions import Glossary
from fracas_sim.scenario.inherit import fill_in, resolve_name, shelve
from fracas_sim.scenario.problems import Problems, Unreadable, quote
from fracas_sim.scenario.source import read_source
from fracas_sim.scenario.suspects import warn_of_odd_attributes, warn_of_target_words, warn_of_unread
from fracas_sim.studies.odds.parties import Party, party_of
from fracas_sim.studies.odds.turn import attacks_left


class Kind(enum.Enum):
    """What is asked about, with the fields that say so."""

    DICE = ("dice",)
    CHECK = ("check", "luck", "effort", "successes")
    ATTACK = ("weapon", "attacks", "aim", "cover")


class Asked(NamedTuple):
    """A question that has passed every check, with its bestiary entries and its weapon filled in."""

    question: OddsQuestion
    kind: Kind
    rules: HouseRules
    actor: Party
    target: Party


def prepare_question(request: CalculateOddsRequest, problems: Problems, shelf: Shelf) -> Asked:
    """Raises every fault at once."""
    shelf = shelve(request.bestiaries, shelf, Problems(problems.cancel))
    question = read_source(request, "question", OddsQuestion, problems)
    check_bounds(question, "", problems)
    stage = Scenario(rules=question.rules, house_rules=question.house_rules)
    kind, rules = _kind_of(question, problems), check.check_rules(stage, problems)
    if rules is None or kind is None:
        raise problems.refusal()
    warn_of_unread(question, rules, problems)
    warn_of_target_words(rules, problems)
    _check_options(question, rules, problems)
    for path in "actor", "target":
        resolve_name(getattr(question, path), path, stage, shelf, problems)
        fill_in(getattr(question, path), path, stage, shelf, problems)
        _excuse_defaults(getattr(question, path), rules, needs_health=(path, kind) == ("target", Kind.ATTACK))
        check_parts.check_member(getattr(question, path), rules, path, problems)
        warn_of_odd_attributes(getattr(question, path), rules, path, problems)
        stage.sides.append(Side(members=[getattr(question, path)]))
    if kind == Kind.DICE:
        problems.attempt("dice", defaults.amount, question.dice, rules)
    elif kind == Kind.CHECK:
        check_parts.check_roll(question.check, rules, "check", problems, has_other_party=True)
    elif not problems.is_spoiled("actor.base") and not problems.is_spoiled("weapon"):
        resolve_name(question.weapon, "weapon", stage, shelf, problems)
        _choose_weapon(question.weapon, question.actor, rules)
        fill_in(question.weapon, "weapon", stage, shelf, problems)
        check_parts.check_weapon(question.weapon, rules, "weapon", problems)
    actor, target = _parties(question, stage, rules, problems)
    if kind == Kind.ATTACK:
        _check_attack(actor, target, problems)
    problems.raise_faults()
    return Asked(question, kind, rules, actor._replace(wounded=actor.wounded or question.wounded), target)


def _kind_of(question: OddsQuestion, problems: Problems) -> Kind | None:
    given = [field.name for field, value in question.ListFields() if value is not False]
    asked = {kind: names[0] for kind in Kind if (names := [name for name in given if name in kind.value])}
    if len(asked) > 1:
        first, second, *_ = asked.values()
        problems.fault(second, f"ask about dice, a check or attacks, one at a time; {second} does not go with {first}")
        return None
    if asked or "actor" in given or "target" in given:
        return next(iter(asked), Kind.ATTACK)
    if not problems.has_faults:
        problems.fault("", "there is nothing to work out; give dice, a check or a weapon")
    return None


def _check_options(question: OddsQuestion, rules: HouseRules, problems: Problems) -> None:
    if question.HasField("effort") and question.HasField("successes"):
        problems.fault("successes", "give effort or successes, and not both")
    has_tokens = rules.rolls == HouseRules.ROLLS_D20 and rules.luck_pool
    if question.luck and not (rules.rolls == HouseRules.ROLLS_D12 or has_tokens):
        problems.fault("luck", "luck helps a check only under rolls: d12, or under rolls: d20 with luck_pool")
    if question.aim and rules.turn != HouseRules.TURN_TWO_ACTIONS:
        problems.fault("aim", "only turn: two_actions has aiming")
    if question.wounded and rules.harm != HouseRules.HARM_STUN_AND_WOUNDS:
        problems.fault("wounded", "only harm: stun_and_wounds has a wounded penalty")


def _excuse_defaults(member: Member, rules: HouseRules, *, needs_health: bool) -> None:
    """Some house rules leave speed or health with no default. A question that never reads them need not give them."""
    for field, default, stand_in in ("speed", defaults.stride, 0), ("health", defaults.health, limits.FIGURE):
        try:
            default(member, rules)
        except Unreadable:
            if not member.HasField(field) and not (field == "health" and needs_health):  # type: ignore[arg-type]
                setattr(member, field, stand_in)


def _choose_weapon(weapon: Weapon, actor: Member, rules: HouseRules) -> None:
    """Resolve what is not a bestiary's to resolve: the actor's own weapons, its fists, and bare dice."""
    owned = [Weapon(name=defaults.weapon_name(own, slot)) for slot, own in enumerate(actor.weapons.items)]
    for named, own in zip(owned, actor.weapons.items, strict=True):
        named.MergeFrom(own)
    owned.append(defaults.fists(rules))
    if weapon.HasField("base"):
        chosen = next((own for own in owned if spelling.fold(own.name) == spelling.fold(weapon.base)), None)
        if chosen is None and notation.looks_like_dice(weapon.base):
            chosen = Weapon(damage=weapon.base)
    else:
        chosen = None if weapon.HasField("damage") else next(own for own in owned if attacks_left(own, actor) != 0)
    if chosen is not None:
        weapon.ClearField("base")
        if weapon.HasField("test"):
            chosen.ClearField("test")
        chosen.MergeFrom(weapon)
        weapon.CopyFrom(chosen)


def _parties(question: OddsQuestion, stage: Scenario, rules: HouseRules, problems: Problems) -> list[Party]:
    glossary, parties = Glossary(stage, rules), []
    for path in "actor", "target":
        member: Member = getattr(question, path)
        given = [(f"state.conditions[{n}]", condition) for n, condition in enumerate(member.state.conditions)]
        owned = [(n, ability) for n, ability in enumerate(member.abilities.items) if ability.HasField("condition")]
        for inner, condition in given + [(f"abilities.items[{n}].condition", a.condition) for n, a in owned]:
            check.check_condition_name(condition, glossary, f"{path}.{inner}", problems)
        if start := progress.check_state(member, stage, rules, glossary, path, problems):
            parties.append(party_of(member, start, stage, rules, glossary))
    problems.raise_faults()
    return parties


def _check_attack(actor: Party, target: Party, problems: Problems) -> None:
    if defaults.is_object(actor.member):
        problems.fault("actor", "an object never attacks")
    for path, party in ("actor", actor), ("target", target):
        if party.start.health == 0:
            problems.fault(path, "it is already down")
        for slot, ability in enumerate(party.member.abilities.items):
            if abilities.when(ability) == (Ability.WHEN_HITS if party is actor else Ability.WHEN_IS_HIT):
                name = quote(abilities.name(ability, slot))
                problems.warn(path, f"these odds leave out the passive ability {name}; an estimate plays it")
