"""A roll against a number, with the dice of the `rolls` switch."""

from fracas_sim.kernel.codes import Purpose, Rolls
from fracas_sim.kernel.dice import roll_die
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, sheet_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import long
from fracas_sim.kernel.rules.pushing_luck import push_luck
from fracas_sim.kernel.rules.throws import TOP_STEP, Throw, add_assets, throw_d12, throw_steps, throw_three_d6
from fracas_sim.kernel.rules.wounds import WOUNDED_STEPS, is_wounded
from fracas_sim.kernel.sheets import DEFENCE, NO_ATTRIBUTE, NOBODY, Check
from fracas_sim.kernel.state import Body, Fight


@rare
def make_check(fight: Fight, roller: Body, check: Check, other: Body, purpose: Purpose) -> bool:
    """Any check but a weapon's roll to hit. The other party counts only if the check is against it."""
    number = number_to_reach(fight, check, other)
    if check.against == DEFENCE:
        number += extra_of(fight, other).defence
    thrown = throw(fight, roller, check, 0, 0)
    success = meets(thrown, number) | (thrown.is_best & (purpose == Purpose.ESCAPE))  # G1
    report(fight, Event.CHECKED, roller, purpose.value, number, long(success), thrown.fate)
    if not success and fight.setup.rolls == Rolls.D12 and purpose != Purpose.DYING:
        return push_luck(fight, roller, thrown.die)
    return success


@rule
def meets(thrown: Throw, number: int) -> bool:
    return (thrown.fate > 0) | ((thrown.fate == 0) & (thrown.total >= number))


@rare
def throw(fight: Fight, roller: Body, check: Check, bonus: int, advantage: int) -> Throw:
    """The dice, with all that adds to them."""
    rolls, extra = fight.setup.rolls, extra_of(fight, roller)
    advantage += check.advantage + extra.advantage
    if rolls == Rolls.STEP_DICE:
        first, second = steps_of(fight, roller, check.first, check.second, extra.rolls)
        return with_bonus(fight, roller, throw_steps(fight, roller, first, second, check.skill), bonus)
    if rolls == Rolls.D12:
        dice = throw_d12(fight, roller, advantage)
    elif rolls == Rolls.THREE_D6:
        dice = throw_three_d6(fight, roller)
    else:
        dice = add_assets(fight, roller, roll_die(fight, roller, 20), advantage)
    return with_bonus(fight, roller, dice, bonus + modifier(fight, roller, check))


@rule
def with_bonus(fight: Fight, roller: Body, dice: Throw, bonus: int) -> Throw:
    report(fight, Event.ROLLED, roller, bonus, dice.total + bonus)
    return Throw(dice.total + bonus, dice.die, dice.fate, dice.is_best)


@rule
def modifier(fight: Fight, roller: Body, check: Check) -> int:
    """What is added to any dice but step dice."""
    attributes = sheet_of(fight, roller).attributes
    best = attributes[check.first]
    if check.second != NO_ATTRIBUTE:
        best = max(best, attributes[check.second])
    return best + check.skill + extra_of(fight, roller).rolls


@rare
def steps_of(fight: Fight, body: Body, first: int, second: int, shift: int) -> tuple[int, int]:
    """The steps that two attributes roll at."""
    attributes = sheet_of(fight, body).attributes
    shift -= WOUNDED_STEPS * is_wounded(fight, body)
    return (
        max(0, min(TOP_STEP, attributes[first] + shift)),
        max(0, min(TOP_STEP, attributes[second] + shift)) * (second != NO_ATTRIBUTE),
    )


@rare
def number_to_reach(fight: Fight, check: Check, other: Body) -> int:
    """Under step dice, the other party rolls for it, unless it has a defence."""
    sheet = sheet_of(fight, other)
    if check.against == DEFENCE:
        if sheet.defence != NOBODY:
            return sheet.defence
        check = fight.setup.rolled_defence
    if fight.setup.rolls != Rolls.STEP_DICE or check.against == NO_ATTRIBUTE:
        return check.difficulty + sheet.attributes[check.against]
    first, second = steps_of(fight, other, check.against, check.against_second, 0)
    number = throw_steps(fight, other, first, second, 0).total
    report(fight, Event.OPPOSED, other)
    return number
