"""Reads the state of a `Fight` into the parts of an `Observation`: all that changes, but for the hidden luck pools."""

import itertools
import operator

from fracas.v1.agent_pb2 import CombatantView, Observation
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Area, MemberState, Square, Turn
from fracas_sim import limits
from fracas_sim.kernel.model.enums import ExitKind, Feature
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, FISTS, FREE_ATTACK, MUTATION, NONE, PERMANENT, SHIELD
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.parts import distinct_conditions
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, crafting, stated_turn

# These have the same names in `CombatantExtra` and in `MemberState`.
_COPIED_FIELDS = "dead", "hidden", "dodging", "guard", "lost_turn", "stun", "wounds", "shock", "ap_owed", "fleeing"
_read_copied_fields = operator.attrgetter(*_COPIED_FIELDS)


def read_progress(fight: Fight) -> Observation:
    """What belongs neither to a combatant nor to the turn."""
    now, setup, bounds = fight.now, fight.setup, fight.now.bounds
    return Observation(
        actor=fight.turn.actor,
        round=now.round,
        quiet_rounds=max(0, now.round - 1 - now.last_attack),
        attacked=now.last_attack == now.round,
        last_progress=now.last_progress,
        order=fight.order[: setup.count],
        field=Area(min=Square(x=bounds.west, y=bounds.south), max=Square(x=bounds.east, y=bounds.north)),
        objectives_done=now.done[: setup.objective_count],
        luck_spent=now.tokens_spent[: setup.sides],
        doors=fight.door_states[:] if setup.features & Feature.MAP else None,  # type: ignore[arg-type]
    )


class StateReader:
    """Reads combatants and turns, from any fight of one encounter."""

    def __init__(self, encounter: Encounter) -> None:
        self._encounter, self._labels = encounter, [entry.label for entry in encounter.combatants]
        self._conditions = list(distinct_conditions(encounter).values())

    def read_turn(self, fight: Fight) -> Turn:
        turn, setup, actor = fight.turn, fight.setup, fight.combatants[fight.turn.actor]
        points, has_metres = min(limits.FIGURE, actor.ap_left), setup.features & Feature.MOVE_AND_ACTION
        message = Turn(
            ap=None if actor.has_actions else points,
            actions=points if actor.has_actions else None,
            metres=min(limits.FIGURE, actor.free_metres) if has_metres or actor.free_metres else None,
            aim=actor.aim > 0 or None,
            extra_actions=turn.extra_actions or None,
            acted=turn.has_acted if setup.has_extra_actions else None,
            safe_metres=min(limits.FIGURE, turn.safe_metres) or None,
            climbed=min(limits.FIGURE, turn.climbed) or None,
        )
        if turn.attacks_left or any(turn.payments):
            names = stated_turn.weapon_names(self._encounter.combatants[actor.index].member)
            message.paid_for.extend(
                names.word_for(slot) for slot in range(FISTS + 1) for _ in range(turn.payments[slot])
            )
        if turn.attacks_left:
            message.attacks_left, message.weapon = turn.attacks_left, names.word_for(turn.attack_slot)
            if turn.attack_target != actor.index:
                message.target = self._labels[turn.attack_target]
        if turn.new_conditions:
            active = fight.active_conditions[actor.index]
            sources = _bits(turn.new_conditions & active.sources & ~active.permanent, limits.CONDITIONS)
            message.new_conditions.extend(self._conditions[active.conditions[source]].name for source in sources)
        return message

    def read_combatant(self, fight: Fight, who: int, view: CombatantView) -> None:
        """Fill in an empty view, but for `in_cover`, which only the kernel works out."""
        combatant, extra, member = fight.combatants[who], fight.extras[who], self._encounter.combatants[who].member
        durability, ammunition, uses = combatant.durability, combatant.ammunition, (max(-1, n) for n in extra.uses)
        view.side, view.health, view.full_health = combatant.side, combatant.health, extra.full_health
        view.at.x, view.at.y = fight.positions.x[who], fight.positions.y[who]
        view.grit, view.plot_points, view.threshold = extra.grit, extra.plot_points, combatant.threshold
        self._read_state(fight, who, state := view.state)
        view.carried, view.absent = state.carried, extra.left == ExitKind.ABSENT
        if member.armour.HasField("durability"):
            view.armour = durability[ARMOUR]
        if member.shield.HasField("durability"):
            view.shield = durability[SHIELD]
        if member.HasField("bullets"):
            view.bullets = ammunition[BULLETS]
        if member.supplies.HasField("energy"):
            view.energy = extra.energy
        if member.HasField("abilities"):  # The uses of the weapons' effects follow these.
            view.ability_uses.extend(itertools.islice(uses, len(member.abilities.items)))
        for slot, weapon in enumerate(member.weapons.items[:]):
            seen, bit = view.weapons.add(), 1 << slot
            seen.usable, seen.used, seen.seized = (
                combatant.usable & bit > 0,
                combatant.used & bit > 0,
                combatant.seized & bit > 0,
            )
            if weapon.HasField("durability"):
                seen.durability = durability[slot]
            if weapon.HasField("shots"):
                seen.shots = ammunition[slot]
            if weapon.HasField("clip"):
                seen.loaded = extra.loaded[slot]
            if weapon.HasField("effects"):
                seen.effect_uses.extend(itertools.islice(uses, len(weapon.effects.items)))

    def _read_state(self, fight: Fight, who: int, state: MemberState) -> None:
        """A field that is 0, false or empty is left out."""
        scenario, combatant, extra = self._encounter.scenario, fight.combatants[who], fight.extras[who]
        has_wounds, turn = self._encounter.rules.harm == HouseRules.HARM_STUN_AND_WOUNDS, fight.turn.number
        health, is_absent = extra.health_on_leaving if extra.left else combatant.health, extra.left == ExitKind.ABSENT
        state.SetInParent()
        values = (
            ("health_lost", not has_wounds and max(0, extra.full_health - health)),
            ("down", health == 0),
            ("left", not is_absent and extra.left),
            ("bonus_actions" if combatant.has_actions else "bonus_ap", combatant.bonus_ap),
            ("aiming_at", combatant.aimed_at != NONE and self._labels[combatant.aimed_at]),
            ("reacted", extra.has_reacted),
            ("summoned", not is_absent and self._encounter.combatants[who].member.HasField("summoned_by")),
            ("was_hit", combatant.used >> ARMOUR & 1 == 1),
            ("held_by", extra.held_by != NONE and self._labels[extra.held_by]),
            ("carried", combatant.carried_turn == turn and combatant.carried),
            ("soaked", extra.soaked_turn == turn and extra.soaked),
        )
        for name, value in values:
            if value:
                setattr(state, name, value)
        if any(copied := _read_copied_fields(extra)):
            for name, value in itertools.compress(zip(_COPIED_FIELDS, copied, strict=True), copied):
                setattr(state, name, value)
        if extra.mutation != NONE:
            mutation = scenario.chaos.mutations[extra.mutation]
            state.mutation = abilities.name(mutation, extra.mutation)
            if extra.uses[MUTATION] >= 0 and not crafting.stopped_by_sunlight(mutation, scenario):
                state.mutation_uses = extra.uses[MUTATION]
        if extra.abilities_turn == turn:  # A free attack is left out, since `reacted` rules out another.
            names = stated_turn.ability_names(self._encounter.combatants[who].member, state.mutation)
            state.abilities_used.extend(map(names.word_for, _bits(extra.spent_abilities, FREE_ATTACK)))
        if not self._conditions:
            return
        active = fight.active_conditions[who]
        for source in _bits(active.sources & ~active.permanent, limits.CONDITIONS):  # Passive abilities give the rest.
            state.conditions.append(self._conditions[active.conditions[source]])
            if active.turns[source] != PERMANENT:
                state.conditions[-1].turns = active.turns[source]


def _bits(mask: int, count: int) -> list[int]:
    """Those of the lowest `count` bits that are set."""
    return [bit for bit in range(count) if mask >> bit & 1] if mask else []
