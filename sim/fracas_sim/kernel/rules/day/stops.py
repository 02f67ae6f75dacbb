"""Dawn, and a stop between fights. In their records, a member's index in the party is also its combatant index."""

from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.day import CURRENCIES, PROFIT_PARTS
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import MEASURE_COUNT
from fracas_sim.kernel.rng import seed_rng
from fracas_sim.kernel.rules.checks.luck_pool import fill_pools
from fracas_sim.kernel.rules.day.carry_over import load_harm, save_carried_state, save_harm
from fracas_sim.kernel.rules.day.loot import share_out, take_loot
from fracas_sim.kernel.rules.day.party import carried_by, party_of
from fracas_sim.kernel.rules.day.repairs import repair
from fracas_sim.kernel.rules.day.rest import patch_up, rest, spend_grit
from fracas_sim.kernel.rules.day.restock import restock


@noinline
def start_day(fight: Fight) -> None:
    """Nothing is kept from the day before. The luck pool is rolled once, for the whole day (P7)."""
    step, party = fight.step, party_of(fight)
    _begin_stop(fight)
    fill_pools(fight)
    party.continues, party.may_loot, party.has_dead = True, True, False
    party.tokens, party.tokens_spent = fight.now.tokens[0], 0
    for part in range(PROFIT_PARTS):
        party.profit[part] = 0
    for measure in range(MEASURE_COUNT):
        party.measures.values[measure] = 0
    for currency in range(CURRENCIES):
        party.stores[currency] = step.stop.stores[currency]
    for index in range(step.member_count):
        save_carried_state(fight, step.party_members[index], carried_by(fight, index))
    share_out(fight)


@noinline
def make_stop(fight: Fight) -> None:
    step, stop = fight.step, fight.step.stop
    _begin_stop(fight)
    for index in range(step.member_count):
        load_harm(fight, step.party_members[index], carried_by(fight, index))
    take_loot(fight)
    share_out(fight)  # First, so that nobody buys what has just been found.
    restock(fight, 0, stop.purchases)
    for index in range(step.member_count):
        rest(fight, fight.combatants[index])
    for index in range(step.member_count):
        patch_up(fight, fight.combatants[index])
        spend_grit(fight, fight.combatants[index])
    restock(fight, stop.purchases, stop.order_count)
    for index in range(step.member_count):
        repair(fight, fight.combatants[index])
        save_harm(fight, step.party_members[index], carried_by(fight, index))


@inline
def _begin_stop(fight: Fight) -> None:
    seed_rng(fight)
    party_of(fight).went_short = False
    for index in range(fight.step.member_count):
        fight.combatants[index], fight.extras[index] = fight.fresh[index], fight.fresh_extras[index]
