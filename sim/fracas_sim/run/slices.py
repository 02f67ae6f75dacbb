"""How much a thread plays before it looks up. The kernel cannot be interrupted, so cancelling waits for that."""

from collections import Counter

from fracas_sim.kernel.codes import Feature, Style, When
from fracas_sim.kernel.sheets import NOBODY, Check, Roll
from fracas_sim.kernel.state import Fight

SLICE_NANOSECONDS = 10_000_000  # At the worst; most scenarios take about half as long.

_A_DIE, _A_HIT, _A_GUESS, _A_PATCH = 5, 40, 15, 3  # Nanoseconds, roughly.
_MOST_AREAS, _STEPS_OF_A_DETOUR = 16, 300
_GLANCES = 4  # At friend or foe, to weigh the stakes, for the cost of one guess.


def actions_per_slice(fight: Fight) -> int:
    """A budget of actions, from the rough cost of the dearest action that the scenario allows."""
    setup = fight.setup
    assets = min(100, sum(abs(condition.advantage) for condition in fight.conditions))
    costs = _Costs(fight, assets)
    acting = max(map(costs.of_acting, range(setup.count)))
    imagined = setup.features & Feature.LOOKAHEAD  # Then everyone is played as `tactical`.
    thinkers = [who for who in range(setup.count) if imagined or fight.fresh[who].orders.style >= Style.TACTICAL]
    thinking = max(map(costs.of_thinking, thinkers), default=0)
    return max(1, SLICE_NANOSECONDS // (30 + setup.count // 2 + acting + thinking + costs.of_scripts()))


class _Costs:
    def __init__(self, fight: Fight, assets: int) -> None:
        self._fight, self._assets, setup = fight, assets, fight.setup
        self._count, self._patches = setup.count, _A_PATCH * setup.patch_count
        self._strengths = Counter(body.side for body in fight.fresh[: self._count])
        self._looking = 3 * self._count * (setup.patch_count > 0)  # For the hidden, after each move.
        self._mutations = max(map(self._ability, range(setup.mutation_count)), default=0)
        ailments = sorted(self._roll(c.damage) + self._check(c.ends_on) for c in fight.conditions)
        self._ailments = sum(ailments[-64:])

    def of_acting(self, who: int) -> int:
        """Its dearest weapon or ability, with every passive ability of its own and of a like target."""
        sheet, dearest, passives = self._fight.sheets[who], 0, 0
        for weapon in sheet.weapons[: sheet.weapon_count]:
            rolls = self._roll(weapon.damage) * (1 + min(2, abs(weapon.advantage) + self._assets))
            checks = self._check(weapon.attack) * (self._fight.setup.features & Feature.TO_HIT != 0)
            victims = self._count * (_A_HIT + _A_DIE * self._assets) * (weapon.blast != NOBODY)
            dearest = max(dearest, rolls + checks + self._check(weapon.test) + victims)
        for number in range(sheet.first_ability, sheet.first_ability + sheet.ability_count):
            if self._fight.abilities[number].when == When.CHOSEN:
                dearest = max(dearest, self._ability(number))
            else:
                passives += self._ability(number)
        walking = self._patches * max(1, sheet.ap) * sheet.stride + self._looking
        return max(dearest, walking, self._ailments) + 2 * (passives + self._mutations)

    def of_thinking(self, who: int) -> int:
        """What `tactical` weighs before it acts."""
        sheet, count, features = self._fight.sheets[who], self._count, self._fight.setup.features
        guess = _A_GUESS * (1 if features == Feature.MANOEUVRES else 3) + self._patches
        areas = min(count, _MOST_AREAS) * bool(features & (Feature.BLASTS | Feature.ABILITIES))
        abilities = sheet.ability_count + (self._fight.setup.mutation_count > 0)
        enemies = count - self._strengths[self._fight.fresh[who].side]
        weighed = count * (areas + abilities * areas + self._fight.setup.objective_count)
        weighed += max(1, sheet.weapon_count) * enemies + count // _GLANCES
        return guess * weighed + self._patches * (_STEPS_OF_A_DETOUR + count * count // 8)

    def of_scripts(self) -> int:
        """The dearest script, read to its end, with each line and each test looking at everyone."""
        dearest = cost = 0
        for line in self._fight.lines:
            cost += self._count * (_A_GUESS + line.test_count * (_A_DIE + self._patches))
            cost += self._patches * _STEPS_OF_A_DETOUR
            dearest, cost = max(dearest, cost), cost * (not line.is_last)
        return dearest

    def _ability(self, number: int) -> int:
        ability = self._fight.abilities[number]
        each = (
            self._check(ability.roll)
            + self._check(ability.save)
            + self._roll(ability.damage)
            + self._roll(ability.heal)
        )
        each += _A_HIT + self._looking * (ability.shove != 0)
        return each * (1 if ability.radius == NOBODY else self._count)

    def _roll(self, roll: Roll) -> int:
        terms = self._fight.terms[roll.first_term : roll.first_term + roll.more_terms] if roll.more_terms else ()
        return _A_DIE * (roll.dice.count + sum(term.count + 3 for term in terms))

    def _check(self, check: Check) -> int:
        return _A_DIE * (6 + abs(check.advantage) + self._assets) * check.given
