"""What a player can see of a fight, as plain figures. Dice to come and luck pools are not among them."""

from fracas_sim.kernel.codes import Feature, Goal
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.field import distance, square_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.armour import armour_reduction
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.ground import cover_of
from fracas_sim.kernel.rules.stalemate import last_round
from fracas_sim.kernel.rules.threshold import carried
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.seats import CLOCK, COLUMNS, Clock, Column, Sight
from fracas_sim.kernel.sheets import ARMOUR, BULLETS, ENDLESS, NOBODY, SHIELD
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.worth import menace_of


@rare
def observe(fight: Fight, viewer: Body, sight: Sight) -> None:
    now, figures = fight.now, sight.figures
    figures[Clock.ROUND], figures[Clock.ROUNDS_LEFT] = now.round, last_round(fight) - now.round
    is_on = not now.over
    figures[Clock.POINTS], figures[Clock.FREE_METRES] = is_on * now.ap, is_on * now.free_metres
    figures[Clock.AIM] = is_on * now.aim
    figures[Clock.QUIET_ROUNDS] = max(0, now.round - 1 - now.last_attack)
    figures[Clock.OWN_PROGRESS] = figures[Clock.ENEMY_PROGRESS] = 0.0
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        place = Clock.OWN_PROGRESS.value if objective.side == viewer.side else Clock.ENEMY_PROGRESS.value
        done = now.round - 1 if objective.goal == Goal.ROUNDS else now.done[number]
        figures[place] = max(figures[place], min(1.0, done / objective.needed))
    for who in range(fight.setup.count):
        _observe_one(fight, viewer, fight.bodies[who], sight, CLOCK + who * COLUMNS)


@rule
def _observe_one(fight: Fight, viewer: Body, body: Body, sight: Sight, at: int) -> None:
    figures, extra, menace = sight.figures, extra_of(fight, body), menace_of(fight, body)
    (x, y), (from_x, from_y) = square_of(fight, body), square_of(fight, viewer)
    health = body.health * (extra.left == 0)  # Whoever left gets its health back as the fight ends.
    figures[at + Column.IS_ACTOR] = (body.index == fight.now.actor) & (not fight.now.over)
    figures[at + Column.IS_ALLY] = body.side == viewer.side
    figures[at + Column.STANDING], figures[at + Column.IS_OBJECT] = health > 0, body.is_object
    figures[at + Column.DX], figures[at + Column.DY] = x - from_x, y - from_y
    figures[at + Column.DISTANCE] = distance(fight, viewer, body)
    figures[at + Column.HEALTH], figures[at + Column.FULL_HEALTH] = health, max(0, extra.full_health)
    figures[at + Column.THRESHOLD], figures[at + Column.CARRIED] = body.threshold, carried(fight, body)
    figures[at + Column.REDUCTION] = armour_reduction(body)
    figures[at + Column.ARMOUR] = max(0, body.durability[ARMOUR])
    figures[at + Column.SHIELD] = body.durability[SHIELD] != 0
    figures[at + Column.BULLETS], figures[at + Column.BONUS_AP] = max(ENDLESS, body.ammunition[BULLETS]), body.bonus_ap
    figures[at + Column.THREAT], figures[at + Column.RANGE] = menace.whole, weapon_of(fight, body, menace.weapon).range
    figures[at + Column.HELD], figures[at + Column.HIDDEN] = is_held(fight, body), extra.hidden
    figures[at + Column.IN_COVER] = uses(fight, Feature.GROUND) and cover_of(fight, body) != NOBODY
    conditions, sources = 0, fight.afflictions[body.index].borne if uses(fight, Feature.ABILITIES) else 0
    while sources:
        conditions, sources = conditions + 1, sources & (sources - 1)
    figures[at + Column.CONDITIONS] = conditions
