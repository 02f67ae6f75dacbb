"""The abilities that an enemy's willing step sets off, the free attack among them (N7 and N9)."""

from collections import defaultdict

from referee.abilities.triggers import Occasion, is_able, offer
from referee.attacks.granted import make_waiting_attacks
from referee.defaults import enum_word
from referee.squares import neighbours, within


def _crossed(fight, mover, when, inside, outside):
    """The abilities whose range holds the mover on one square and not on the other, as pairs of indices."""
    at, found = mover.at, []
    is_safe = when == "enemy_leaves" and fight.step_metres(mover, outside) <= fight.safe_metres
    for owner in fight.enemies(mover):
        for n, ability in enumerate(owner.working_abilities()):
            if ability.when != when or not is_able(fight, owner, ability) or (is_safe and ability.is_free_attack):
                continue
            mover.at = inside
            was_inside = fight.field.reaches(owner, mover, ability.range(owner))
            mover.at = outside
            if was_inside and not fight.field.reaches(owner, mover, ability.range(owner)) and not mover.hidden:
                found.append((owner.index, n))
            mover.at = at
    return tuple(found)


def is_at_a_boundary(fight, mover, walked):
    """Whether the last step among these squares, or some next step, crosses the range of an ability.

    A replay may split a move there, even if the ability does not work.
    """
    previous, at = walked[-2:][0], walked[-1]
    leaves = any(_crossed(fight, mover, "enemy_leaves", at, to) for to in neighbours(at) if within(to, *fight.edges))
    return leaves or bool(_crossed(fight, mover, "enemy_enters", at, previous))


def _set_off(fight, mover, when, crossed):
    for index, n in crossed:
        owner = fight.combatants[index]
        offer(fight, owner, owner.working_abilities()[n], Occasion(when, mover))
    make_waiting_attacks(fight)


def before_step(fight, mover, to):
    _set_off(fight, mover, "enemy_leaves", _crossed(fight, mover, "enemy_leaves", mover.at, to))


def after_step(fight, mover, previous):
    _set_off(fight, mover, "enemy_enters", _crossed(fight, mover, "enemy_enters", mover.at, previous))


def is_interrupted(fight):
    used = fight.peek("ability_used")
    return used is not None and enum_word(used, "when") == "enemy_leaves"


def before_unknown_step(fight, mover):
    """A replay does not give a step that may never be taken. Returns those that explain the next events."""
    steps = defaultdict(list)
    for to in neighbours(mover.at):
        if not fight.has_paths or fight.field.can_enter(mover, mover.at, to):
            steps[_crossed(fight, mover, "enemy_leaves", mover.at, to)].append(to)
    steps.pop((), None)
    assert steps, "no step sets off that ability"
    outcomes = {crossed: _try(fight, mover, crossed) if len(steps) > 1 else None for crossed in steps}
    best = max(outcomes, key=outcomes.get)
    cursor = fight.cursor
    _set_off(fight, mover, "enemy_leaves", best)
    assert fight.cursor > cursor, "no step sets off that ability"
    return [to for crossed in steps if outcomes[crossed] == outcomes[best] for to in steps[crossed]]


def _try(fight, mover, crossed):
    """How far a copy of the fight follows the events if the step sets off these abilities, and whether all is well."""
    trial = fight.copy()
    try:
        _set_off(trial, trial.combatants[mover.index], "enemy_leaves", crossed)
    except AssertionError:
        return trial.cursor, False
    return trial.cursor, True
