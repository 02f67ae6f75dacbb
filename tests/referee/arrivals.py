"""Reinforcements and summons (N6)."""

from referee.conditions import draw_first_mutation
from referee.dice.rolls import expect_amount
from referee.squares import square
from referee.terrain.hiding import reveal_exposed


def _arrive(fight, who, place):
    who.at = place
    at = square(fight.expect("arrived", who).at)
    squares = fight.field.nearest_free_squares(who) or {place}  # With none free, it shares its place.
    assert at in squares, "it stands at its place, or on the nearest free square"
    fight.seen["arrives elsewhere"] += at != place
    who.at, who.absent, who.down = at, False, False
    reveal_exposed(fight)
    draw_first_mutation(fight, who)


def bring_reinforcements(fight):
    for who in fight.combatants:
        if who.absent and who.member.arrives == fight.round:
            _arrive(fight, who, who.at)


def can_be_called(fight, owner, ability):
    absent = [who for who in fight.combatants if who.absent and who.side == owner.side]
    return [who for who in absent if who.member.summoned_by == ability.name]


def summon(fight, owner, ability, target):
    count = expect_amount(fight, owner, "summons", ability.spec.summon.count or "1")
    for who in can_be_called(fight, owner, ability)[:count]:
        _arrive(fight, who, who.at if who.has_a_place else target.at)
