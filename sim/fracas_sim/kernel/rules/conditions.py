"""Conditions (G4). Two with one source never stack."""

from fracas_sim import limits
from fracas_sim.kernel.codes import Amount, Feature, Purpose
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, sheet_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import lowest_bit
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.health import lose_health
from fracas_sim.kernel.rules.standing import go_down, kill
from fracas_sim.kernel.sheets import FOR_EVER
from fracas_sim.kernel.state import Body, Fight


@rare
def gain_condition(fight: Fight, body: Body, number: int) -> None:
    """For someone standing. Of two with one source, the one that lasts longer stays."""
    condition, borne = fight.conditions[number], fight.afflictions[body.index]
    bit = 1 << condition.source
    if borne.lasting & bit or (borne.borne & bit and borne.turns[condition.source] > condition.turns):
        return
    put_condition(fight, body, number, condition.turns)
    if body.index == fight.now.actor:
        fight.now.new_conditions |= bit
    add_up_conditions(fight, body)
    report(fight, Event.CONDITION_GAINED, body, condition.source, condition.turns, body.health)
    collapse_if_spent(fight, body)


@rule
def put_condition(fight: Fight, body: Body, number: int, turns: int) -> None:
    borne, source = fight.afflictions[body.index], fight.conditions[number].source
    borne.borne |= 1 << source
    borne.conditions[source], borne.turns[source] = number, turns


@rare
def add_up_conditions(fight: Fight, body: Body) -> None:
    """Note what they come to. When Health changes, the damage taken stays."""
    borne, extra, sheet = fight.afflictions[body.index], extra_of(fight, body), sheet_of(fight, body)
    rolls = advantage = defence = speed = 0
    health, loses_turns, sources = sheet.health, False, borne.borne
    while sources:
        condition = fight.conditions[borne.conditions[lowest_bit(sources)]]
        sources &= sources - 1
        rolls, advantage, defence = (
            rolls + condition.rolls,
            advantage + condition.advantage,
            defence + condition.defence,
        )
        speed, health, loses_turns = (
            speed + condition.speed,
            health + condition.health,
            loses_turns | condition.loses_turns,
        )
    extra.rolls, extra.defence, extra.loses_turns = rolls, defence, loses_turns
    extra.advantage = max(-limits.ADVANTAGE, min(limits.ADVANTAGE, advantage))
    speed = max(-limits.SPEED, min(limits.SPEED, speed))
    if uses(fight, Feature.ACTIONS):
        body.stride = max(0, sheet.stride + speed)
    else:
        body.ap = sheet.ap + speed
    body.health, extra.full_health = max(0, body.health + health - extra.full_health), health


@rare
def collapse_if_spent(fight: Fight, body: Body) -> None:
    """Health lowered to the damage taken incapacitates, and Health lowered to 0 kills (P5)."""
    if body.health == 0:
        go_down(fight, body)
        if uses(fight, Feature.GRIT) and extra_of(fight, body).full_health <= 0:
            kill(fight, body)


@rare
def suffer_conditions(fight: Fight, actor: Body) -> None:
    """As its turn starts."""
    borne = fight.afflictions[actor.index]
    sources = borne.borne
    while sources and actor.health > 0:
        condition = fight.conditions[borne.conditions[lowest_bit(sources)]]
        sources &= sources - 1
        if condition.damage.given:
            lose_health(
                fight, actor, roll_amount(fight, actor, condition.damage, Amount.CONDITION, 0, condition.source)
            )


@rare
def outlast_conditions(fight: Fight, actor: Body) -> None:
    """As its turn ends, each may end on a roll, or run out. The turn in which one was gained does not count."""
    borne = fight.afflictions[actor.index]
    sources = borne.borne & ~borne.lasting
    while sources and actor.health > 0:
        source = lowest_bit(sources)
        sources &= sources - 1
        ends_on = fight.conditions[borne.conditions[source]].ends_on
        borne.turns[source] -= (borne.turns[source] != FOR_EVER) & ((fight.now.new_conditions >> source) & 1 == 0)
        shaken_off = ends_on.given and make_check(fight, actor, ends_on, actor, Purpose.CONDITION)
        if shaken_off or borne.turns[source] == 0:
            borne.borne &= ~(1 << source)
            add_up_conditions(fight, actor)
            report(fight, Event.CONDITION_ENDED, actor, source, actor.health)
            collapse_if_spent(fight, actor)
