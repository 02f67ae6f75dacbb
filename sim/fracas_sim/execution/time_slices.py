"""Sizes the time slice. The kernel cannot be interrupted, so cancellation and fair sharing act between slices."""

from fracas_sim.kernel.model.enums import Feature, Style, Trigger, Who
from fracas_sim.kernel.model.groups import count_groups
from fracas_sim.kernel.model.maps.map_tables import MAX_NEAR_TABLES
from fracas_sim.kernel.model.setup import NONE, Check, Roll, StatBlock
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.triggers import HEALTH_EVENTS, STEP_EVENTS

SLICE_NANOSECONDS = 10_000_000  # If every action were the most expensive that the scenario allows.
MIN_SLICE_SECONDS = 0.004  # The average action can be ten times cheaper, so a run of fights goes on for this long.

_DIE_NS, _HIT_NS, _EVALUATION_NS, _TERRAIN_RECT_NS = 5, 40, 15, 3  # Rough costs.
_COMMON_EVALUATIONS, _DETOUR_STEPS = 4, 300  # An evaluation is of one weapon or option against one group.
_SEARCHED_CELL_NS, _TABLED_CELL_NS = 30, 3
_USUAL_NEIGHBOURS = 2  # Who make free attacks on one mover.
_EVERYONES_EVENTS = 1 << Trigger.ROUND_STARTS | 1 << Trigger.ROUND_ENDS | HEALTH_EVENTS  # A blast can harm all.
_MAX_CACHED = 256

_cache: dict[int, int] = {}


def cached_actions_per_slice(scenario: bytes, fight: Fight) -> int:
    """`fight` is that scenario, packed. Results do not depend on the slice, so a hash collision changes none."""
    if len(_cache) >= _MAX_CACHED:
        _cache.clear()
    return _cache.get(hash(scenario)) or _cache.setdefault(hash(scenario), actions_per_slice(fight))


def actions_per_slice(fight: Fight) -> int:
    return max(1, SLICE_NANOSECONDS // max_action_nanoseconds(fight))


def max_action_nanoseconds(fight: Fight) -> int:
    """The rough cost of the most expensive action that the scenario allows. It also limits a search for plans."""
    setup = fight.setup
    assets = min(100, sum(abs(c.advantage) + abs(c.attackers_advantage) for c in fight.conditions))
    costs = _ActionCosts(fight, assets)
    stat_blocks, styles = fight.stat_blocks[:], [combatant.orders.style for combatant in fight.fresh[:]]
    acting = max(map(costs.of_acting, stat_blocks))
    lookahead = setup.features & Feature.LOOKAHEAD  # In a rollout everyone plays as `tactical`.
    tactical = [stats for stats, style in zip(stat_blocks, styles, strict=True) if lookahead or style >= Style.TACTICAL]
    random = [stats for stats, style in zip(stat_blocks, styles, strict=True) if style == Style.RANDOM]
    deciding = max([0, *map(costs.of_deciding, tactical), *map(costs.of_listing, random)])
    return (
        30
        + setup.count // 2
        + acting
        + costs.of_triggers(acting)
        + deciding
        + costs.of_scripts()
        + costs.of_pathfinding()
    )


class _ActionCosts:
    """Worst cases, in nanoseconds."""

    def __init__(self, fight: Fight, assets: int) -> None:
        self._fight, self._assets, setup = fight, assets, fight.setup
        self._count, self._terrain = setup.count, _TERRAIN_RECT_NS * setup.ground_count
        self._hiding = 3 * self._count * (setup.ground_count > 0)  # Checking who is still hidden, after each move.
        self._rolls_to_hit, self._groups = setup.features & Feature.TO_HIT, count_groups(setup.count)
        self._has_blasts = setup.features & Feature.BLASTS
        self._mutations = max(map(self._ability, range(setup.mutation_count)), default=0)
        conditions = sorted(self._roll(c.damage) + self._check(c.ends_on) for c in fight.conditions)
        self._conditions = sum(conditions[-64:])

    def of_acting(self, stats: StatBlock) -> int:
        """Its most expensive weapon, ability or move."""
        worst = 0
        for weapon in stats.weapons[: stats.weapon_count]:
            rolls = self._roll(weapon.damage) * (1 + min(2, abs(weapon.advantage) + self._assets))
            checks = self._check(weapon.attack) if self._rolls_to_hit else 0
            victims = self._count * (_HIT_NS + _DIE_NS * self._assets) * (weapon.blast != NONE)
            worst = max(worst, rolls + checks + self._check(weapon.test) + victims)
        for number in range(stats.first_ability, stats.first_ability + stats.ability_count):
            if self._fight.abilities[number].trigger == Trigger.CHOSEN:
                worst = max(worst, self._ability(number))
        walking = self._terrain * max(1, stats.ap) * stats.stride + self._hiding
        return max(worst, walking, self._conditions) + 2 * self._mutations

    def of_triggers(self, worst_attack: int) -> int:
        """The passive abilities that one action can set off: those of two parties, and any that watch everyone."""
        fight, own, shared = self._fight, 0, 0
        if not fight.abilities:
            return 0
        for stats in fight.stat_blocks:
            numbers, costs = range(stats.first_ability, stats.first_ability + stats.ability_count), [0, 0]
            for number in numbers if fight.setup.triggers >> Trigger.TURN_STARTS else ():
                ability = fight.abilities[number]
                if ability.trigger > Trigger.ALWAYS:
                    cost = self._ability(number) + worst_attack * (ability.attack != NONE)
                    costs[ability.who != Who.SELF or _EVERYONES_EVENTS >> ability.trigger & 1] += cost
            own, shared = max(own, costs[0]), shared + costs[1]
        steps = max(max(1, stats.ap) * stats.stride for stats in fight.stat_blocks) * bool(
            fight.setup.triggers & STEP_EVENTS
        )
        free_attacks = min(self._count, _USUAL_NEIGHBOURS) * worst_attack * (fight.setup.free_attack != NONE)
        return 2 * own + shared + free_attacks + steps * self._count

    def of_deciding(self, stats: StatBlock) -> int:
        """The evaluation that `tactical` does before it acts. An area is summed over everyone, for each group."""
        groups, setup = self._groups, self._fight.setup
        areas = mutates = int(setup.mutation_count > 0)
        if self._has_blasts:
            areas += sum(weapon.blast != NONE for weapon in stats.weapons[: stats.weapon_count])
        for number in range(stats.first_ability, stats.first_ability + stats.ability_count):
            areas += self._fight.abilities[number].radius != NONE
        evaluations = groups * (_COMMON_EVALUATIONS + stats.weapon_count + 2 * (stats.ability_count + mutates))
        evaluations += groups * (areas * (2 * groups + self._count // 4) + setup.objective_count) + self._count // 8
        shelters = groups * groups * _EVALUATION_NS // _TERRAIN_RECT_NS  # Whom each rectangle of cover shelters.
        return _EVALUATION_NS * evaluations + self._terrain * (_DETOUR_STEPS + shelters + self._count)

    def of_listing(self, stats: StatBlock) -> int:
        """Listing its legal actions, as `random` does. An ability with a radius checks everyone for each target."""
        abilities = stats.ability_count + (self._fight.setup.mutation_count > 0)
        return _DIE_NS * self._count * (2 + self._fight.setup.max_weapons + abilities * self._count)

    def of_scripts(self) -> int:
        """The most expensive script, run to its end, with every line and predicate scanning all combatants."""
        worst = cost = 0
        for line in self._fight.lines:
            cost += self._count * (_EVALUATION_NS + line.when.count * (_DIE_NS + self._terrain))
            cost += self._terrain * _DETOUR_STEPS
            worst, cost = max(worst, cost), cost * (not line.is_last)
        return worst

    def of_pathfinding(self) -> int:
        """A search of the whole map, testing each cell against the enemies. `tactical` mostly follows its tables."""
        if not (cells := len(self._fight.map.centres)):
            return 0
        styles = {combatant.orders.style for combatant in self._fight.fresh}
        tabled = min(cells, MAX_NEAR_TABLES) if styles <= {Style.TACTICAL, Style.LOOKAHEAD} else 0
        largest = 1 + max(self._fight.map.extents[: self._count])
        return largest * (_TABLED_CELL_NS * tabled + (_SEARCHED_CELL_NS + self._count) * (cells - tabled))

    def _ability(self, number: int) -> int:
        ability = self._fight.abilities[number]
        each = self._check(ability.roll) + self._check(ability.save) + self._roll(ability.damage)
        each += self._roll(ability.heal) + _HIT_NS + self._hiding * (ability.shove != 0)
        each += self._roll(ability.modify.damage) + self._count * (
            ability.test.count + self._count * (ability.summons != 0)
        )
        return each * (1 if ability.radius == NONE else self._count)

    def _roll(self, roll: Roll) -> int:
        dice = roll.dice.count
        for term in self._fight.terms[roll.first_term : roll.first_term + roll.more_terms] if roll.more_terms else ():
            dice += (term.dice.count + 3) * (1 + term.dice.count // 16 * (term.keep != 0))
        return _DIE_NS * dice

    def _check(self, check: Check) -> int:
        return _DIE_NS * (6 + abs(check.advantage) + self._assets) if check.given else 0
