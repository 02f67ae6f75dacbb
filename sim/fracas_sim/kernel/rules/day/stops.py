"""Dawn, and a stop between fights. In their records the party comes first, so a member's seat is its number."""

from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.random import open_stream
from fracas_sim.kernel.rules.day.care import patch_up, rest, spend_grit
from fracas_sim.kernel.rules.day.carrying import bring_harm, keep_harm, keep_kit
from fracas_sim.kernel.rules.day.loot import share_out, take_loot
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.rules.day.repairs import repair
from fracas_sim.kernel.rules.day.restocking import restock
from fracas_sim.kernel.rules.luck_pool import fill_pools
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import GOODS, PARTS


@rare
def set_out(fight: Fight) -> None:
    """Nothing is kept from the day before. The luck pool is rolled once, for the whole day (P7)."""
    step, party = fight.step, party_of(fight)
    _gather(fight)
    fill_pools(fight)
    party.goes_on, party.may_loot, party.has_dead = True, True, False
    party.tokens, party.tokens_spent = fight.now.tokens[0], 0
    for part in range(PARTS):
        party.profit[part] = 0
    for good in range(GOODS):
        party.stores[good] = step.stop.stores[good]
    for member in range(step.members):
        keep_kit(fight, step.travellers[member], kit_of(fight, member))
    share_out(fight)


@rare
def make_stop(fight: Fight) -> None:
    step, stop = fight.step, fight.step.stop
    _gather(fight)
    for member in range(step.members):
        bring_harm(fight, step.travellers[member], kit_of(fight, member))
    take_loot(fight)
    share_out(fight)  # First, so that nobody buys what has just been found.
    restock(fight, 0, stop.purchases)
    for member in range(step.members):
        rest(fight, fight.bodies[member])
    for member in range(step.members):
        patch_up(fight, fight.bodies[member])
        spend_grit(fight, fight.bodies[member])
    restock(fight, stop.purchases, stop.order_count)
    for member in range(step.members):
        repair(fight, fight.bodies[member])
        keep_harm(fight, step.travellers[member], kit_of(fight, member))


@rule
def _gather(fight: Fight) -> None:
    open_stream(fight)
    party_of(fight).went_short = False
    for member in range(fight.step.members):
        fight.bodies[member], fight.extras[member] = fight.fresh[member], fight.fresh_extras[member]
