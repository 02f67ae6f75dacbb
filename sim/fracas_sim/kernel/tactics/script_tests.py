"""The `when` of a script's line. It reads only what a player could see."""

from typing import Final

from fracas_sim.kernel.features import extra_of, is_fighting
from fracas_sim.kernel.field import can_target, distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.ground import cover_of
from fracas_sim.kernel.scripts import EQUAL, LESS, MORE, Figure, Line, Subject, Test
from fracas_sim.kernel.sheets import ARMOUR, BULLETS, NOBODY
from fracas_sim.kernel.state import Body, Fight

PLENTY: Final = 2**31  # What has no limit is more than any number that a script can name.


@rare
def failed_groups(fight: Fight, actor: Body, line: Line, target: int) -> int:
    """The groups that a test rules out: of the tests on this target, or with NOBODY, of all the others."""
    failed = 0
    for place in range(line.test_count):
        test = line.tests[place]
        if (test.subject == Subject.TARGET) == (target != NOBODY) and not failed & test.group:
            passed, one = False, actor.index if target == NOBODY else target
            first, last = (0, fight.setup.count) if test.subject >= Subject.ALLY else (one, one + 1)
            for who in range(first, last):
                passed = passed or _passes(fight, actor, test, fight.bodies[who])
            failed |= test.group * (passed == test.negated)
    return failed


@rule
def _passes(fight: Fight, actor: Body, test: Test, body: Body) -> bool:
    if test.subject >= Subject.ALLY:
        is_ally = body.side == actor.side
        is_seen = body.health > 0 if is_ally else can_target(fight, actor, body.index)
        is_other = (is_ally == (test.subject == Subject.ALLY)) & (body.index != actor.index) & (not body.is_object)
        if not (is_other & (is_seen | (test.figure == Figure.DOWN))):
            return False
    figure, number = _read(fight, actor, test, body), test.number
    if test.percent:
        figure, number = 100 * figure, number * extra_of(fight, body).full_health
    return test.outcomes & (LESS if figure < number else EQUAL if figure == number else MORE) != 0


@rule
def _read(fight: Fight, actor: Body, test: Test, body: Body) -> int:
    now, extra, figure = fight.now, extra_of(fight, body), test.figure
    if figure == Figure.HEALTH:
        return body.health
    if figure == Figure.DISTANCE:
        return distance(fight, actor, body)
    if figure == Figure.ROUND:
        return now.round
    if figure == Figure.AP:
        return now.ap
    if figure == Figure.ALLIES:
        return now.standing[actor.side] - is_fighting(fight, actor)
    if figure == Figure.ENEMIES:
        enemies = 0
        for side in range(fight.setup.sides):
            enemies += now.standing[side] * (side != actor.side)
        return enemies
    if figure == Figure.BULLETS:
        return body.ammunition[BULLETS] if body.ammunition[BULLETS] >= 0 else PLENTY
    if figure == Figure.ARMOUR:
        return body.durability[ARMOUR] if body.durability[ARMOUR] >= 0 else PLENTY * (body.reduction > 0)
    if figure == Figure.GRIT:
        return extra.grit
    if figure == Figure.HELD:
        return int(extra.held_by != NOBODY)
    if figure == Figure.HIDDEN:
        return int(extra.hidden)
    if figure == Figure.IN_COVER:
        return int(cover_of(fight, body) != NOBODY)
    if figure == Figure.DOWN:
        return int((body.health == 0) & (extra.left == 0))
    return 0 if test.source == NOBODY else (fight.afflictions[body.index].borne >> test.source) & 1
