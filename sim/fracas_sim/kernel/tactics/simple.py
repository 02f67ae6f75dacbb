"""The `simple` style (T). It is the yardstick for exact answers and for speed, so it never changes."""

from fracas_sim.kernel.actions import Action, attack, end_turn, move
from fracas_sim.kernel.field import metres_between, square_of
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.rules.weapons import first_usable, weapon_of
from fracas_sim.kernel.state import Body, Fight, Weapon
from fracas_sim.kernel.tactics.targets import needs_target, ordered_target


@rule
def choose_simple(fight: Fight, actor: Body) -> Action:
    """With each new target or weapon, close in. Then attack while the AP last."""
    now, slot = fight.now, first_usable(actor)
    weapon = weapon_of(fight, actor, slot)
    if now.weapon != slot:
        if needs_target(fight):
            now.target = ordered_target(fight, actor)
        now.weapon = slot
        return close_in(fight, actor, weapon)
    return attack(now.target, slot) if now.ap >= weapon.ap else end_turn()


@rule
def close_in(fight: Fight, actor: Body, weapon: Weapon) -> Action:
    """Move until the target is in range or the AP run out. That may be no distance at all."""
    x, y = square_of(fight, actor)
    to_x, to_y = fight.field.x[fight.now.target], fight.field.y[fight.now.target]
    return move(to_x, to_y, max(0, min(metres_between(x, y, to_x, to_y) - weapon.range, fight.now.ap)))
