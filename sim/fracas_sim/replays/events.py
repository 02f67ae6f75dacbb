"""Decodes the kernel's log into `Event` messages."""

import functools
import struct
from collections.abc import Iterator
from typing import Any

from fracas.v1 import replay_pb2 as pb
from fracas.v1.scenario_pb2 import Area, Square
from fracas_sim import rulesets
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.kernel.model.action_kinds import SIGNATURES, ActionItem, ActionKind
from fracas_sim.kernel.model.enums import (
    AttackFlag,
    CheckPurpose,
    Event,
    ExitKind,
    ModifierSource,
    RollPurpose,
    Susceptibility,
    Trigger,
)
from fracas_sim.kernel.model.setup import FISTS, FREE_ATTACK, MUTATION, NONE, PERMANENT
from fracas_sim.kernel.model.state import Fight
from fracas_sim.replays.rolls import RollBuilder, on_damage
from fracas_sim.scenario.pack.names import Names
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import crafting, damage_types, defaults

Fields = dict[str, Any]  # Keyword arguments for an `Event` message.

_LOG_ENTRY = struct.Struct("=HH6i")  # A `LogEntry`, which is read faster this way.

# An attack is logged as `Acted` only for the test of its weapon, and three other kinds have events of their own.
_ACTED_KINDS = {
    kind: pb.Acted.Kind.Value("KIND_READY" if kind == ActionKind.ATTACK else f"KIND_{kind.name}")
    for kind in set(ActionKind) - {ActionKind.END_TURN, ActionKind.MOVE, ActionKind.USE}
}
_EMPTY_EVENTS = (
    Event.TURN_LOST,
    Event.DOWNED,
    Event.KILLED,
    Event.RELEASED,
    Event.HID,
    Event.REVEALED,
    Event.AIM_ENDED,
)
_SUSCEPTIBILITIES = {
    Susceptibility.IMMUNE: "immune",
    Susceptibility.RESISTS: "resisted",
    Susceptibility.VULNERABLE: "vulnerable",
}


def _empty_event(kind: str, *_: object) -> Fields:
    return {kind: {}}


class EventDecoder:
    """Decodes one fight's log. Each kind of entry has a method of the same name, which may return an event's fields."""

    def __init__(self, encounter: Encounter, fight: Fight, names: Names | None = None) -> None:
        """Decoders of the same encounter may share their `names`."""
        self._encounter, self._fight, self._names = encounter, fight, names or Names(encounter)
        self._refs, self._rolls = self._names.combatants, RollBuilder()
        self._round, self._turn = fight.setup.first_round, 0
        self._opposing: list[pb.Die] = []
        self._payment, self._last_ability, self._last_check = 0, "", 0
        self._from_abilities: list[pb.Modifier] = []  # For the next attack.
        self._of_attack: list[pb.Modifier] = []  # For every roll of the last one.
        self._added_damage: list[pb.Modifier] = []  # For the damage of a roll that has just hit.
        self._path: list[Square] = []
        self._damage_details: Fields = {}  # Collected for the next `damaged` event.

    def first_event(self, effort: int | None) -> Fields:
        scenario, fight, arena, bounds = (
            self._encounter.scenario,
            self._fight,
            self._encounter.arena,
            self._fight.now.bounds,
        )
        started = pb.FightStarted(
            name=scenario.name,
            rules=rulesets.ruleset_of(scenario),
            seed=fight.now.seed,
            fight=fight.now.number,
            engine_version=ENGINE_VERSION,
            sides=[defaults.side_name(side, k) for k, side in enumerate(scenario.sides)],
            order=fight.order[: fight.setup.count],
            warnings=self._encounter.warnings,
            switches=self._encounter.rules,
            ground=scenario.ground,
            effort=effort,
            map=arena and arena.map,
            field=Area(min=Square(x=bounds.west, y=bounds.south), max=Square(x=bounds.east, y=bounds.north)),
        )
        for who, entry in enumerate(self._encounter.combatants):
            combatant, items = fight.fresh[who], crafting.items_of(entry.member)
            started.combatants.add(
                ref=self._refs[who],
                side=combatant.side,
                at=Square(x=fight.positions.x[who], y=fight.positions.y[who]),
                health=combatant.health or fight.fresh_extras[who].health_on_leaving,
                threshold=combatant.threshold,
                object=combatant.is_object,
                size=arena.sizes[who] if arena else 1,
                door=arena.door_objects.index(who) if arena and who in arena.door_objects else None,
                left=entry.member.state.left,
                absent=fight.extras[who].left == ExitKind.ABSENT,
                stopped_by_sunlight=[name for name, item in items if crafting.stopped_by_sunlight(item, scenario)],
            )
        return {"round": self._round, "fight_started": started}

    def read_log(self) -> Iterator[Fields | None]:
        """Empty the log. Yields an event's fields for each entry, or None for one that is only part of an event."""
        entries, self._fight.logged = bytes_of(self._fight.log, self._fight.logged), 0
        for event, who, *values in _LOG_ENTRY.iter_unpack(entries):
            fields = _DECODERS[event](self, who, *values)
            yield fields and {"round": self._round, "turn": self._turn, "combatant": self._refs[who], **fields}

    def last_event(self, forfeited_by: int | None = None, cause: str = "") -> Fields:
        fight, everyone = self._fight, range(len(self._refs))
        ended = pb.FightEnded(
            winner=fight.now.winner if fight.now.winner != NONE and forfeited_by is None else None,
            health=[fight.combatants[who].health for who in everyone],
            dead=[who for who in everyone if fight.extras[who].dead],
            out_of_time=fight.now.out_of_time,
            forfeited_by=forfeited_by,
            cause=cause,
        )
        return {"round": self._round, "turn": self._turn, "fight_ended": ended}

    def _cost(self, who: int, points: int) -> dict[str, int]:
        return {"actions" if self._fight.fresh[who].has_actions else "ap": points}

    def _take_payment(self, who: int) -> dict[str, int]:
        points, self._payment = self._payment, 0
        return self._cost(who, points)

    def _ability_name(self, who: int, slot: int, mutation: int) -> str:
        return self._names.mutations[mutation] if slot == MUTATION else self._names.ability(who, slot)

    def _die(self, _who: int, faces: int, face: int, exploded: int, rerolled: int, *_: int) -> None:
        self._rolls.add_die(faces, face, bool(exploded), bool(rerolled))

    def _kept(self, _who: int, count: int, face: int, subtracted: int, *_: int) -> None:
        self._rolls.keep_one(count, face, bool(subtracted))

    def _term(self, _who: int, count: int, keep: int, factor: int, *_: int) -> None:
        self._rolls.close_term(count, keep, factor)

    def _modifier(self, _who: int, source: int, kind: int, amount: int, number: int, *_: int) -> None:
        modifier = pb.Modifier(
            source=pb.Modifier.Source.ValueType(source), kind=pb.Modifier.Kind.ValueType(kind), amount=amount
        )
        if source == ModifierSource.ABILITY:
            modifier.name = self._last_ability
            self._from_abilities.append(modifier)
            return
        if source in (ModifierSource.ATTRIBUTE, ModifierSource.CONDITION):
            modifier.name = (self._names.conditions if source == ModifierSource.CONDITION else self._names.attributes)[
                number
            ]
        self._rolls.add_modifier(modifier)

    def _opposed(self, *_: int) -> None:
        self._opposing = self._rolls.take_dice()

    def _rolled(self, _who: int, bonus: int, total: int, *_: int) -> None:
        self._rolls.close_roll(bonus, total)

    def _rolled_for(self, _who: int, purpose: int, margin: int, source: int, total: int, *_: int) -> Fields:
        name = "" if source == NONE else self._names.conditions[source]
        added, self._added_damage = self._added_damage if purpose == RollPurpose.DAMAGE else [], []
        rolls = self._rolls.take_rolls(total, on_damage(added))
        kept, discarded = next(roll for roll in rolls if roll.kept), [roll for roll in rolls if not roll.kept]
        return {"rolled": {"purpose": purpose, "roll": kept, "discarded": discarded, "margin": margin, "name": name}}

    def _checked(self, _who: int, purpose: int, number: int, success: int, crit: int, stunt: int, *_: int) -> Fields:
        opposed, self._opposing = self._opposing, []
        of_attack = self._of_attack if purpose == CheckPurpose.ATTACK else []
        self._added_damage = [one for one in of_attack if one.kind == pb.Modifier.KIND_DAMAGE and success]
        if purpose == CheckPurpose.ITEM and not success:
            self._from_abilities = []
        roll = self._rolls.take_rolls(None, of_attack)[0]
        checked = {"purpose": purpose, "roll": roll, "difficulty": number, "opposed": opposed}
        outcome = {"success": bool(success), "critical_success": crit > 0, "critical_failure": crit < 0, "stunt": stunt}
        self._last_check = purpose
        return {"checked": checked | outcome}

    def _plot_points_spent(self, _who: int, points: int, amount: int, for_damage: int, left: int, *_: int) -> Fields:
        if self._last_check == CheckPurpose.ATTACK and not for_damage:
            self._added_damage = [one for one in self._of_attack if one.kind == pb.Modifier.KIND_DAMAGE]
        spent = {"points": points, "amount": amount, "on_damage": bool(for_damage), "points_left": left}
        return {"plot_points_spent": {"dice": self._rolls.take_dice(), **spent}}

    def _round_started(self, _who: int, round_number: int, *_: int) -> None:
        self._round = round_number

    def _turn_started(
        self, who: int, points: int, bonus: int, round_number: int, metres: int, owed: int, _: int
    ) -> Fields:
        self._round, self._turn = round_number, self._turn + 1
        bonus_ap = 0 if self._fight.fresh[who].has_actions else bonus
        return {"turn_started": {**self._cost(who, points), "bonus_ap": bonus_ap, "metres": metres, "ap_owed": owed}}

    def _turn_ended(self, who: int, banked: int, wasted: int, *_: int) -> Fields:
        return {"turn_ended": {"ap_banked": banked, "ap_wasted": 0 if self._fight.fresh[who].has_actions else wasted}}

    def _moved(self, who: int, x: int, y: int, metres: int, points: int, difficult: int, flags: int) -> Fields:
        ground = {"difficult_metres": difficult, "in_cover": bool(flags & 1), "slipped": bool(flags & 2)}
        path, self._path = self._path, []
        return {"moved": {"to": Square(x=x, y=y), "metres": metres, "path": path, **self._cost(who, points), **ground}}

    def _arrived(self, _who: int, _has_moved: int, x: int, y: int, *_: int) -> Fields:
        return {"arrived": {"at": Square(x=x, y=y)}}

    def _morale_broken(self, _who: int, outcome: int, *_: int) -> Fields:
        return {"morale_broken": {"outcome": outcome}}

    def _paid(self, _who: int, points: int, *_: int) -> None:
        self._payment = points

    def _redirected(self, _who: int, meant_for: int, *_: int) -> Fields:
        return {"redirected": {"instead_of": self._refs[meant_for]}}

    def _attack_lost(self, who: int, target: int, slot: int, *_: int) -> Fields:
        self._from_abilities = []
        lost = {"target": self._refs[target], "weapon": self._names.item(who, slot)}
        return {"attack_lost": lost | self._take_payment(who)}

    def _soaked(self, _who: int, soaked: int, *_: int) -> None:
        self._damage_details["soaked"] = soaked

    def _typed(self, _who: int, number: int, level: int, *_: int) -> None:
        self._damage_details |= {"type": self._names.types[number], _SUSCEPTIBILITIES[Susceptibility(level)]: True}

    def _recharge_rolled(self, who: int, slot: int, face: int, success: int, mutation: int, *_: int) -> Fields:
        name, die = self._ability_name(who, slot, mutation), pb.Die(faces=6, face=face)
        return {"recharge_rolled": {"name": name, "die": die, "success": bool(success)}}

    def _stepped(self, _who: int, x: int, y: int, *_: int) -> None:
        self._path.append(Square(x=x, y=y))

    def _door_changed(self, _who: int, door: int, state: int, broken: int, *_: int) -> Fields:
        return {"door_changed": {"door": door, "name": self._names.doors[door], "state": state, "broken": bool(broken)}}

    def _revived(self, _who: int, has_moved: int, x: int, y: int, *_: int) -> Fields:
        return {"revived": {"at": Square(x=x, y=y) if has_moved else None}}

    def _shoved(self, _who: int, x: int, y: int, metres: int, *_: int) -> Fields:
        return {"shoved": {"to": Square(x=x, y=y), "metres": metres}}

    def _acted(self, who: int, kind: int, target: int, slot: int, points: int, *_: int) -> Fields:
        cost = self._take_payment(who) if kind == ActionKind.ATTACK else self._cost(who, points)
        acted: Fields = {"kind": _ACTED_KINDS[ActionKind(kind)], **cost}
        signature = SIGNATURES[ActionKind(kind)]
        if signature.target:
            acted["target"] = self._refs[target]
        if signature.item in (ActionItem.WEAPON, ActionItem.TARGET_WEAPON):
            acted["name"] = self._names.item(who if signature.item == ActionItem.WEAPON else target, slot).name
        elif signature.item == ActionItem.TASK:
            acted["name"] = self._names.objectives[slot]
        elif signature.item == ActionItem.DOOR:
            acted["name"] = self._names.doors[slot]
        return {"acted": acted}

    def _attacked(
        self, who: int, target: int, slot: int, ammunition: int, kept: int, flags: int, loaded: int
    ) -> Fields:
        weapon, member = self._fight.stat_blocks[who].weapons[slot], self._encounter.combatants[who].member
        self._of_attack, self._from_abilities = [*self._rolls.take_modifiers(), *self._from_abilities], []
        attacked = {
            "target": self._refs[target],
            "weapon": self._names.item(who, slot),
            "ranged": not weapon.melee,
            "ammunition_left": ammunition if ammunition >= 0 else None,
            "damage": self._rolls.take_rolls(kept, on_damage(self._of_attack)),
            "blast": None if weapon.blast == NONE else weapon.blast,
            "loaded": loaded if weapon.clip else None,
            "type": "" if slot == FISTS else damage_types.type_of(member.weapons.items[slot]),
        }
        flagged = {flag.name.lower(): bool(flags & flag) for flag in AttackFlag}
        return {"attacked": attacked | flagged | self._take_payment(who)}

    def _weapon_sacrificed(self, who: int, slot: int, kept: int, *_: int) -> Fields:
        rolls = self._rolls.take_rolls(kept, on_damage(self._of_attack))
        return {"weapon_sacrificed": {"weapon": self._names.item(who, slot), "damage": rolls}}

    def _shield_sacrificed(self, _who: int, blocked: int, *_: int) -> Fields:
        return {"shield_sacrificed": {"blocked": blocked}}

    def _armour_sacrificed(self, _who: int, points: int, durability: int, *_: int) -> Fields:
        return {"armour_sacrificed": {"points": points, "durability": durability}}

    def _stunt_spent(self, _who: int, use: int, amount: int, *_: int) -> Fields:
        return {"stunt_spent": {"use": use, "amount": amount}}

    def _fumbled(self, who: int, ally: int, slot: int, *_: int) -> Fields:
        return {"fumbled": {"ally": None if ally == NONE else self._refs[ally], "weapon": self._names.item(who, slot)}}

    def _luck_pushed(self, _who: int, success: int, *_: int) -> Fields:
        return {"luck_pushed": {"success": bool(success)}}

    def _luck_spent(self, _who: int, use: int, damage: int, *_: int) -> Fields:
        return {"luck_spent": {"use": use, "damage": damage}}

    def _reduced(self, _who: int, taken_off: int, *_: int) -> None:
        self._damage_details["reduced"] = taken_off

    def _split(self, _who: int, stun: int, wounds: int, shock: int, *_: int) -> None:
        self._damage_details |= {"stun": stun, "wounds": wounds, "shock": shock}

    def _damaged(self, _who: int, damage: int, lost: int, health: int, carried: int, threshold: int, _: int) -> Fields:
        self._added_damage = []
        details, self._damage_details = self._damage_details | {"threshold": threshold}, {}
        return {"damaged": {"damage": damage, "health_lost": lost, "health": health, "carried": carried, **details}}

    def _healed(self, _who: int, amount: int, health: int, *_: int) -> Fields:
        return {"healed": {"amount": amount, "health": health}}

    def _grit_lost(self, _who: int, grit: int, *_: int) -> Fields:
        return {"grit_lost": {"grit": grit}}

    def _grappled(self, who: int, by: int, slot: int, *_: int) -> Fields:
        return {"grappled": {"by": self._refs[by], "weapon": None if slot == NONE else self._names.item(who, slot)}}

    def _ability_used(
        self, who: int, slot: int, target: int, uses: int, energy: int, mutation: int, cost: int
    ) -> Fields:
        shared = {MUTATION: mutation, FREE_ATTACK: self._fight.setup.free_attack}
        ability = self._fight.abilities[shared.get(slot, self._fight.stat_blocks[who].first_ability + slot)]
        weapon = None if slot in shared else self._names.owned(who)[slot].weapon_slot
        self._last_ability = self._ability_name(who, slot, mutation)
        used = {
            "name": self._last_ability,
            "index": None if slot in shared or weapon is not None else slot,
            "weapon": None if weapon is None else self._names.item(who, weapon),
            "target": self._refs[target],
            "passive": ability.trigger != Trigger.CHOSEN,
            "when": ability.trigger,
            "reaction": ability.is_reaction,
            "free_attack": slot == FREE_ATTACK,
            "uses_left": uses if uses >= 0 else None,
            "energy_left": energy if ability.prism else None,
        }
        return {"ability_used": used | self._cost(who, cost)}

    def _ap_granted(self, who: int, points: int, at_once: int, *_: int) -> Fields:
        return {"ap_granted": {**self._cost(who, points), "at_once": bool(at_once)}}

    def _condition_gained(self, _who: int, source: int, turns: int, health: int, *_: int) -> Fields:
        name = self._names.conditions[source]
        return {"condition_gained": {"name": name, "turns": None if turns == PERMANENT else turns, "health": health}}

    def _condition_ended(self, _who: int, source: int, health: int, *_: int) -> Fields:
        return {"condition_ended": {"name": self._names.conditions[source], "health": health}}

    def _mutated(self, _who: int, mutation: int, *_: int) -> Fields:
        return {"mutated": {"name": self._names.mutations[mutation]}}

    def _progressed(self, _who: int, number: int, done: int, *_: int) -> Fields:
        needed = self._fight.setup.objectives[number].needed
        return {"progressed": {"name": self._names.objectives[number], "done": done, "needed": needed}}

    def _objective_met(self, _who: int, number: int, *_: int) -> Fields:
        side = self._fight.setup.objectives[number].side
        return {"combatant": None, "objective_met": {"side": side, "name": self._names.objectives[number]}}

    def _wear_rolled(self, who: int, item: int, face: int, durability: int, *_: int) -> Fields:
        die = pb.Die(faces=6, face=face)
        return {"wear_rolled": {"item": self._names.item(who, item), "die": die, "durability": durability}}


_DECODERS = {kind.value: getattr(EventDecoder, f"_{kind.name.lower()}") for kind in Event if kind not in _EMPTY_EVENTS}
_DECODERS |= {kind.value: functools.partial(_empty_event, kind.name.lower()) for kind in _EMPTY_EVENTS}
