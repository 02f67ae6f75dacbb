"""Reads the state of a `Fight` into the parts of an `Observation`: all that changes, but for the hidden luck pools."""

from fracas.v1.agent_pb2 import CombatantView, Observation, WeaponView
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Area, MemberState, Square, Turn
from fracas_sim import limits
from fracas_sim.kernel.model.enums import ExitKind, Feature
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, FISTS, FREE_ATTACK, MUTATION, NONE, PERMANENT, SHIELD
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.parts import distinct_conditions
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, crafting, stated_turn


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

    def read_combatant(self, fight: Fight, who: int) -> CombatantView:
        """All but `in_cover`, which only the kernel works out."""
        combatant, extra, member = fight.combatants[who], fight.extras[who], self._encounter.combatants[who].member
        state, uses = self._read_state(fight, who), (max(-1, uses) for uses in extra.uses)
        return CombatantView(
            side=combatant.side,
            at=Square(x=fight.positions.x[who], y=fight.positions.y[who]),
            health=combatant.health,
            full_health=extra.full_health,
            carried=state.carried,
            state=state,
            armour=combatant.durability[ARMOUR] if member.armour.HasField("durability") else None,
            shield=combatant.durability[SHIELD] if member.shield.HasField("durability") else None,
            bullets=combatant.ammunition[BULLETS] if member.HasField("bullets") else None,
            ability_uses=[next(uses) for _ability in member.abilities.items],  # The weapons' effects follow these.
            weapons=[
                WeaponView(
                    usable=bool(combatant.usable >> slot & 1),
                    durability=combatant.durability[slot] if weapon.HasField("durability") else None,
                    shots=combatant.ammunition[slot] if weapon.HasField("shots") else None,
                    loaded=extra.loaded[slot] if weapon.HasField("clip") else None,
                    used=bool(combatant.used >> slot & 1),
                    seized=bool(combatant.seized >> slot & 1),
                    effect_uses=[next(uses) for _effect in weapon.effects.items],
                )
                for slot, weapon in enumerate(member.weapons.items)
            ],
            grit=extra.grit,
            energy=extra.energy if member.supplies.HasField("energy") else None,
            plot_points=extra.plot_points,
            absent=extra.left == ExitKind.ABSENT,
            threshold=combatant.threshold,
        )

    def _read_state(self, fight: Fight, who: int) -> MemberState:
        scenario, combatant, extra = self._encounter.scenario, fight.combatants[who], fight.extras[who]
        has_wounds, turn = self._encounter.rules.harm == HouseRules.HARM_STUN_AND_WOUNDS, fight.turn.number
        health, is_absent = extra.health_on_leaving if extra.left else combatant.health, extra.left == ExitKind.ABSENT
        state = MemberState(
            health_lost=None if has_wounds else max(0, extra.full_health - health) or None,
            down=health == 0 or None,
            left=None if is_absent else MemberState.Left.ValueType(extra.left) or None,
            bonus_ap=None if combatant.has_actions else combatant.bonus_ap or None,
            bonus_actions=combatant.bonus_ap or None if combatant.has_actions else None,
            aiming_at=None if combatant.aimed_at == NONE else self._labels[combatant.aimed_at],
            reacted=extra.has_reacted or None,
            summoned=(fight.stat_blocks[who].summoned_by != 0 and not is_absent) or None,
            was_hit=bool(combatant.used >> ARMOUR & 1) or None,
            held_by=None if extra.held_by == NONE else self._labels[extra.held_by],
            carried=combatant.carried * (combatant.carried_turn == turn) or None,
            soaked=extra.soaked * (extra.soaked_turn == turn) or None,
            **{name: getattr(extra, name) or None for name in ("dead", "hidden", "dodging", "guard", "lost_turn")},
            **{name: getattr(extra, name) or None for name in ("stun", "wounds", "shock", "ap_owed", "fleeing")},
        )
        if extra.mutation != NONE:
            mutation = scenario.chaos.mutations[extra.mutation]
            state.mutation = abilities.name(mutation, extra.mutation)
            if extra.uses[MUTATION] >= 0 and not crafting.stopped_by_sunlight(mutation, scenario):
                state.mutation_uses = extra.uses[MUTATION]
        if extra.abilities_turn == turn:  # A free attack is left out, since `reacted` rules out another.
            names = stated_turn.ability_names(self._encounter.combatants[who].member, state.mutation)
            state.abilities_used.extend(map(names.word_for, _bits(extra.spent_abilities, FREE_ATTACK)))
        active = fight.active_conditions[who]
        for source in _bits(active.sources & ~active.permanent, limits.CONDITIONS):  # Passive abilities give the rest.
            state.conditions.append(self._conditions[active.conditions[source]])
            if active.turns[source] != PERMANENT:
                state.conditions[-1].turns = active.turns[source]
        return state


def _bits(mask: int, count: int) -> list[int]:
    """Those of the lowest `count` bits that are set."""
    return [bit for bit in range(count) if mask >> bit & 1] if mask else []
