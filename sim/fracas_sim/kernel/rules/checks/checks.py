"""Checks: a roll against a target number, with the dice that the `rolls` switch selects."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import roll_die
from fracas_sim.kernel.log import itemise, log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, Feature, ModifierKind, ModifierSource
from fracas_sim.kernel.model.setup import DEFENCE, NO_ATTRIBUTE, NONE, Check, StatBlock
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.dice_systems import MAX_STEP, CheckRoll, add_assets, roll_3d6, roll_d12, roll_steps
from fracas_sim.kernel.rules.checks.itemised import itemise_check, itemise_conditions
from fracas_sim.kernel.rules.checks.plot_points import add_plot_points
from fracas_sim.kernel.rules.checks.push_luck import push_luck
from fracas_sim.kernel.rules.damage.wounds import WOUNDED_STEPS, is_wounded
from fracas_sim.kernel.rules.gear.armour import armour_defence
from fracas_sim.kernel.rules.turn.extra_actions import skill_penalty


@noinline
def make_check(fight: Fight, roller: Combatant, check: Check, other: Combatant, purpose: CheckPurpose) -> bool:
    """Make any check but a weapon's roll to hit. `other` matters only if the check is against it."""
    number = target_number(fight, check, other)
    if check.against == DEFENCE:
        number += defence_bonus(fight, other, check)
    is_action = purpose == CheckPurpose.TASK or purpose == CheckPurpose.LOCK or purpose == CheckPurpose.ABILITY
    steps = skill_penalty(fight, roller) if is_action and not fight.triggers.in_passive else 0
    roll = roll_check(fight, roller, check, 0, 0, steps)
    success = is_success(roll, number) | (roll.is_best & (purpose == CheckPurpose.ESCAPE))  # The best dice escape (G1).
    log_event(fight, Event.CHECKED, roller, purpose.value, number, i64(success), roll.automatic)
    if not success and uses(fight, Feature.PLOT_POINTS):
        success = add_plot_points(fight, roller, roll, number, purpose) > 0
    if not success and uses(fight, Feature.D12) and purpose != CheckPurpose.DYING:
        return push_luck(fight, roller, roll.die)
    return success


@inline
def defence_bonus(fight: Fight, target: Combatant, check: Check) -> int:
    """From its conditions, and from its armour unless the check is against one of its attributes."""
    itemise_conditions(fight, target, ModifierKind.DIFFICULTY, True)
    armour = armour_defence(fight, target) * (check.against == DEFENCE)
    return extra_of(fight, target).defence + itemise(
        fight, target, ModifierSource.ARMOUR, ModifierKind.DIFFICULTY, armour
    )


@inline
def is_success(roll: CheckRoll, number: int) -> bool:
    return (roll.automatic > 0) | ((roll.automatic == 0) & (roll.total >= number))


@inline
def roll_check(fight: Fight, roller: Combatant, check: Check, bonus: int, advantage: int, steps: int) -> CheckRoll:
    """Roll the dice, and add attributes, skill, conditions and `bonus`. `steps` move a skill's dice."""
    itemise_check(fight, roller, check)
    stats, extra = stat_block_of(fight, roller), extra_of(fight, roller)
    advantage += check.advantage + extra.advantage
    if uses(fight, Feature.STEP_DICE):
        first, second = steps_of(stats, check.first, check.second, extra.rolls, i64(is_wounded(fight, roller)))
        skill = max(0, min(MAX_STEP, check.skill + steps))
        return add_bonus(fight, roller, roll_steps(fight, roller, first, second, skill), bonus)
    if uses(fight, Feature.D12):
        dice = roll_d12(fight, roller, advantage)
    elif uses(fight, Feature.THREE_D6):
        dice = roll_3d6(fight, roller)
    else:
        dice = add_assets(fight, roller, roll_die(fight, roller, 20), advantage)
    return add_bonus(fight, roller, dice, bonus + modifier(stats, check) + extra.rolls)


@inline
def add_bonus(fight: Fight, roller: Combatant, dice: CheckRoll, bonus: int) -> CheckRoll:
    log_event(fight, Event.ROLLED, roller, bonus, dice.total + bonus)
    return CheckRoll(dice.total + bonus, dice.die, dice.automatic, dice.is_best)


@inline
def modifier(stats: StatBlock, check: Check) -> int:
    """What attribute and skill add to the roll, under any dice but step dice."""
    best = stats.attributes[check.first]
    if check.second != NO_ATTRIBUTE:
        best = max(best, stats.attributes[check.second])
    return best + check.skill


@inline
def steps_of(stats: StatBlock, first: int, second: int, shift: int, wounded: int) -> tuple[int, int]:
    """The steps that two attributes roll at, after conditions (`shift`) and wounds (S6)."""
    shift -= WOUNDED_STEPS * wounded
    first_step = max(0, min(MAX_STEP, stats.attributes[first] + shift))
    second_step = max(0, min(MAX_STEP, stats.attributes[second] + shift))
    return first_step, second_step * (second != NO_ATTRIBUTE)


@inline
def target_number(fight: Fight, check: Check, other: Combatant) -> int:
    """The number to meet. Under step dice the other party rolls to set it, unless it has a fixed defence."""
    stats = stat_block_of(fight, other)
    if check.against == DEFENCE:
        if stats.defence != NONE:
            return stats.defence
        check = fight.setup.rolled_defence
    if not uses(fight, Feature.STEP_DICE) or check.against == NO_ATTRIBUTE:
        return check.difficulty + stats.attributes[check.against]
    first, second = steps_of(stats, check.against, check.against_second, 0, i64(is_wounded(fight, other)))
    number = roll_steps(fight, other, first, second, 0).total
    log_event(fight, Event.OPPOSED, other)
    return number
