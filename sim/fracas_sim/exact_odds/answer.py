"""The entry point: calculates the odds for a question and fills in the response."""

import numpy as np

from fracas.v1 import odds_pb2
from fracas.v1.rules_pb2 import RULESET_WASTELAND, HouseRules
from fracas.v1.simulator_pb2 import CalculateOddsRequest, CalculateOddsResponse
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.exact_odds.attack_count import attacks_left
from fracas_sim.exact_odds.checks import MAX_STUNT, DiceRoller, check_terms
from fracas_sim.exact_odds.dice import dice_total
from fracas_sim.exact_odds.distribution import Distribution, WorkBudget, too_large_error
from fracas_sim.exact_odds.question import Question, QuestionKind, prepare_question
from fracas_sim.exact_odds.tasks import tries_for_effort, tries_for_successes
from fracas_sim.exact_odds.turn import cover_grade, turn_odds
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.scenario.resolve import checks, defaults

TAIL_CUTOFF = 1e-12


def calculate_odds(
    request: CalculateOddsRequest, cancel: Cancel, bestiaries: BestiaryChain = BUILT_IN_BESTIARIES
) -> CalculateOddsResponse:
    problems, response = Problems(cancel), CalculateOddsResponse()
    question = prepare_question(request, problems, bestiaries)
    answer = {QuestionKind.DICE: _answer_dice, QuestionKind.CHECK: _answer_check, QuestionKind.ATTACK: _answer_attack}
    answer[question.kind](question, DiceRoller(WorkBudget(cancel)), response.odds, problems)
    response.odds.rules = question.message.rules or RULESET_WASTELAND
    response.odds.warnings.extend(problems.warnings())
    return response


def _answer_dice(question: Question, roller: DiceRoller, odds: odds_pb2.Odds, problems: Problems) -> None:
    for field, _value in question.message.ListFields():
        if field.name in ("actor", "target", "wounded"):
            problems.warn(field.name, f"{field.name} is never read for dice alone")
    expression = defaults.amount(question.message.dice, question.rules)
    tails = {-1 if dice.subtracted else 1 for dice in expression.dice if dice.explodes}  # The infinite ones, by sign.
    _write(dice_total(expression, roller.budget), odds.total, cut_low=-1 in tails, cut_high=1 in tails)


def _answer_check(question: Question, roller: DiceRoller, odds: odds_pb2.Odds, problems: Problems) -> None:
    message, check = question.message, checks.resolve_check(question.message.check, question.rules)
    terms = check_terms(check, question.actor.combatant, question.target.combatant, question.rules.rolls)
    roll, number = roller.roll(terms), roller.target_number(terms)
    rescued, odds.check.mishap = (
        roller.luck(terms, question.actor.member.attributes.luck) if message.luck else (0.0, 0.0)
    )
    odds.check.success = success = min(1.0, roll.success(number) + rescued)
    odds.check.critical_success, odds.check.critical_failure = roll.best.chance, roll.worst.chance
    _write(roll.totals(), odds.total)
    if question.rules.rolls == HouseRules.ROLLS_THREE_D6:
        stunts = {stunt: margins.split(0)[1].chance for stunt, margins in roll.margins(number).items() if stunt}
        stunts[MAX_STUNT] += roll.best.chance
        _write(roller.budget.distribution({0: 1 - sum(stunts.values()), **stunts}), odds.check.stunt)
    if message.luck and question.rules.rolls == HouseRules.ROLLS_D12 and question.actor.member.attributes.luck < 1:
        problems.warn("luck", "luck can be pushed only with a Luck attribute of 1 or more")
    if message.HasField("target") and not check.against:
        problems.warn("target", "target is never read, because the check is not against anything")
    if (message.effort or message.successes) and not success:
        problems.warn("effort" if message.effort else "successes", "no try can succeed, so the task never ends")
    elif message.effort or message.successes:
        count_tries = tries_for_effort if message.effort else tries_for_successes
        tries = count_tries(message.effort or message.successes, success, roller.budget)
        _write(tries, odds.tries, cut_low=True, cut_high=True)


def _answer_attack(question: Question, roller: DiceRoller, odds: odds_pb2.Odds, problems: Problems) -> None:
    weapon, attack = question.message.weapon, odds.attack
    turn = turn_odds(question, roller)
    attack.weapon, attack.attacks = weapon.name or weapon.damage, turn.attacks
    attack.health = question.target.start.health
    attack.hit, attack.killed = min(1.0, turn.hit), min(1.0, turn.killed)
    attack.down = min(1.0, turn.health_lost.split(attack.health)[1].chance)
    explodes = any(dice.explodes for dice in defaults.damage(weapon.damage, question.rules).dice)
    _write(turn.health_lost, attack.health_lost, cut_high=explodes)
    if attacks_left(weapon, question.actor.member) == 0:
        problems.warn("weapon", "this weapon is broken, seized or out of ammunition")
    elif not turn.attacks:
        unit = "actions" if defaults.counts_actions(question.actor.member, question.rules) else "AP"
        cause = f"an attack, with any aiming and reloading, costs more {unit} than the actor has in this turn"
        problems.warn("weapon", cause)
    if question.message.aim and weapon.HasField("blast"):
        problems.warn("aim", "aiming does not help a blast")
    if cover_grade(question.message) and (weapon.HasField("blast") or not weapon.HasField("range")):
        problems.warn("cover", "cover hinders only a weapon that has a range and no blast")


def _write(source: Distribution, out: odds_pb2.Distribution, *, cut_low: bool = False, cut_high: bool = False) -> None:
    """Fills in the message, with the given tails cut off at `TAIL_CUTOFF`."""
    total_chance = source.chance  # It differs from 1 only by rounding.
    offsets, chances = np.arange(len(source)), source.chances / total_chance
    mean = float((offsets * chances).sum())
    out.mean, out.deviation = source.low + mean, float(((offsets - mean) ** 2 * chances).sum()) ** 0.5
    kept = source.trimmed(TAIL_CUTOFF * cut_low, TAIL_CUTOFF * cut_high)
    start, stop = kept.low - source.low, kept.low - source.low + len(kept)
    out.below, out.above = chances[:start].sum(), chances[stop:].sum()
    indices = start + np.flatnonzero(kept.chances)
    if len(indices) > limits.ODDS_VALUES:
        raise too_large_error(f"{limits.ODDS_VALUES:,} values in an answer")
    tail_sums = chances[::-1].cumsum()[::-1]
    at_least = tail_sums[indices] / tail_sums[0]
    for index, chance, or_more in zip(indices.tolist(), chances[indices].tolist(), at_least.tolist(), strict=True):
        source.budget.cancel.check()
        out.values.add(value=source.low + index, chance=chance, at_least=or_more)
