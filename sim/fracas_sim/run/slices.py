"""How much a thread plays before it looks up. The kernel cannot be interrupted, so cancelling waits for that."""

from fracas_sim.kernel.codes import Style
from fracas_sim.kernel.state import Fight

SLICE_NANOSECONDS = 10_000_000  # At the worst; most scenarios take about half as long.


def actions_per_slice(fight: Fight) -> int:
    """A budget of actions, from rough costs in nanoseconds of the dearest action that the scenario allows."""
    count = fight.setup.count
    dice = weighed = 0
    for who in range(count):
        sheet, orders = fight.sheets[who], fight.fresh[who].orders
        for weapon in sheet.weapons[: sheet.weapon_count]:
            terms = fight.terms[weapon.first_term : weapon.first_term + weapon.more_terms]
            thrown = weapon.dice.count + sum(term.count + 3 for term in terms)
            dice = max(dice, thrown * (1 + min(2, abs(weapon.advantage))))
        if orders.style == Style.TACTICAL:
            weighed = max(weighed, 1, sheet.weapon_count)
    return SLICE_NANOSECONDS // (30 + 5 * dice + count // 2 + 15 * count * weighed)
