"""From a question to its exact odds."""

import numpy as np

from fracas.v1 import rules_pb2
from fracas.v1.odds_pb2 import Distribution, Odds
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.simulator_pb2 import CalculateOddsRequest, CalculateOddsResponse
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import defaults, rolls
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.problems import Problems
from fracas_sim.studies.odds.checks import TOP_STUNT, Table
from fracas_sim.studies.odds.dice import total_of
from fracas_sim.studies.odds.question import Asked, Kind, prepare_question
from fracas_sim.studies.odds.spread import Meter, Spread, too_large
from fracas_sim.studies.odds.tries import tries_for_effort, tries_for_successes
from fracas_sim.studies.odds.turn import attacks_left, play_turn

CUT_OFF = 1e-12


def calculate_odds(request: CalculateOddsRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> CalculateOddsResponse:
    problems, response = Problems(cancel), CalculateOddsResponse()
    asked = prepare_question(request, problems, shelf)
    answer = {Kind.DICE: _dice, Kind.CHECK: _check, Kind.ATTACK: _attack}[asked.kind]
    answer(asked, Table(asked.rules, Meter(cancel)), response.odds, problems)
    response.odds.rules = asked.question.rules or rules_pb2.RULESET_WASTELAND
    response.odds.warnings.extend(problems.warnings())
    return response


def _dice(asked: Asked, table: Table, odds: Odds, problems: Problems) -> None:
    for field, _value in asked.question.ListFields():
        if field.name in ("actor", "target", "wounded"):
            problems.warn(field.name, f"{field.name} is never read for dice alone")
    expression = defaults.amount(asked.question.dice, asked.rules)
    endless = {dice.subtracted for dice in expression.dice if dice.explodes}
    _state(total_of(expression, table.meter), odds.total, cut_low=True in endless, cut_high=False in endless)


def _check(asked: Asked, table: Table, odds: Odds, problems: Problems) -> None:
    question, attempt = asked.question, rolls.attempt_of(asked.question.check, asked.rules)
    roll, number = table.roll(attempt, asked.actor), table.number(attempt, asked.target)
    rescued, odds.check.mishap = table.luck(attempt, asked.actor, number.least) if question.luck else (0.0, 0.0)
    odds.check.success = success = min(1.0, roll.success(number) + rescued)
    odds.check.critical_success, odds.check.critical_failure = roll.best.chance, roll.worst.chance
    _state(roll.totals(), odds.total)
    if asked.rules.rolls == HouseRules.ROLLS_THREE_D6:
        stunts = {stunt: margins.split(0)[1].chance for stunt, margins in roll.margins(number).items() if stunt}
        stunts[TOP_STUNT] += roll.best.chance
        _state(table.meter.spread({0: 1 - sum(stunts.values()), **stunts}), odds.check.stunt)
    if question.luck and asked.rules.rolls == HouseRules.ROLLS_D12 and asked.actor.member.attributes.luck < 1:
        problems.warn("luck", "luck can be pushed only with a Luck attribute of 1 or more")
    if question.HasField("target") and not attempt.against:
        problems.warn("target", "target is never read, because the check is not against anything")
    if (question.effort or question.successes) and not success:
        problems.warn("effort" if question.effort else "successes", "no try can succeed, so the task never ends")
    elif question.effort or question.successes:
        count = tries_for_effort if question.effort else tries_for_successes
        tries = count(question.effort or question.successes, success, table.meter)
        _state(tries, odds.tries, cut_low=True, cut_high=True)


def _attack(asked: Asked, table: Table, odds: Odds, problems: Problems) -> None:
    weapon, attack = asked.question.weapon, odds.attack
    turn = play_turn(asked.question, table, asked.actor, asked.target)
    attack.weapon, attack.attacks, attack.health = weapon.name or weapon.damage, turn.attacks, asked.target.start.health
    attack.hit, attack.killed = min(1.0, turn.hit), min(1.0, turn.killed)
    attack.down = min(1.0, turn.health_lost.split(attack.health)[1].chance)
    explodes = any(dice.explodes for dice in defaults.damage(weapon.damage, asked.rules).dice)
    _state(turn.health_lost, attack.health_lost, cut_high=explodes)
    if attacks_left(weapon, asked.actor.member) == 0:
        problems.warn("weapon", "this weapon is broken, seized or out of ammunition")
    elif not turn.attacks:
        problems.warn("weapon", "this weapon costs more AP than the actor has in this turn")
    if asked.question.cover and (weapon.HasField("blast") or not weapon.HasField("range")):
        problems.warn("cover", "cover hinders only a weapon that has a range and no blast")


def _state(spread: Spread, stated: Distribution, *, cut_low: bool = False, cut_high: bool = False) -> None:
    whole = spread.chance  # It differs from 1 only by rounding.
    offsets, chances = np.arange(len(spread)), spread.chances / whole
    mean = float((offsets * chances).sum())
    stated.mean, stated.deviation = spread.least + mean, float(((offsets - mean) ** 2 * chances).sum()) ** 0.5
    kept = spread.trimmed(CUT_OFF * cut_low, CUT_OFF * cut_high)
    start, stop = kept.least - spread.least, kept.least - spread.least + len(kept)
    stated.below, stated.above = chances[:start].sum(), chances[stop:].sum()
    places = start + np.flatnonzero(kept.chances)
    if len(places) > limits.ODDS_VALUES:
        raise too_large(f"{limits.ODDS_VALUES:,} values in an answer")
    from_here = chances[::-1].cumsum()[::-1]
    at_least = from_here[places] / from_here[0]
    for place, chance, more in zip(places.tolist(), chances[places].tolist(), at_least.tolist(), strict=True):
        spread.meter.cancel.check()
        stated.values.add(value=spread.least + place, chance=chance, at_least=more)
