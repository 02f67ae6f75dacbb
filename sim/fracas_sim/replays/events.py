"""Decodes the kernel's log into `Event` messages."""

import functools
from collections.abc import Iterator
from typing import Any

from fracas.v1 import replay_pb2 as pb
from fracas.v1.scenario_pb2 import Area, Square
from fracas_sim import rulesets
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.model.action_kinds import SIGNATURES, ActionItem, ActionKind
from fracas_sim.kernel.model.enums import Event, Trigger
from fracas_sim.kernel.model.setup import MUTATION, NONE, PERMANENT
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.names import Names
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import crafting, defaults

Fields = dict[str, Any]  # Keyword arguments for an `Event` message.

# An attack is logged as `Acted` only for the test of its weapon, and three other kinds have events of their own.
_ACTED_KINDS = {
    kind: pb.Acted.Kind.Value("KIND_READY" if kind == ActionKind.ATTACK else f"KIND_{kind.name}")
    for kind in set(ActionKind) - {ActionKind.END_TURN, ActionKind.MOVE, ActionKind.USE}
}
_EMPTY_EVENTS = (Event.TURN_LOST, Event.DOWNED, Event.KILLED, Event.RELEASED, Event.HID, Event.REVEALED)


def _empty_event(kind: str, *_: object) -> Fields:
    return {kind: {}}


class EventDecoder:
    """Decodes one fight's log. Each kind of entry has a method of the same name, which may return an event's fields."""

    def __init__(self, encounter: Encounter, fight: Fight) -> None:
        self._encounter, self._fight, self._names = encounter, fight, Names(encounter)
        self._refs, self._has_ap = self._names.combatants, rulesets.has_ap(encounter.rules)
        self._round, self._turn = fight.now.round, 0
        self._dice: list[pb.Die] = []
        self._opposing: list[pb.Die] = []
        self._rolls: list[pb.Roll] = []
        self._path: list[Square] = []
        self._damage_details: dict[str, int] = {}  # Collected for the next `damaged` event.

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
                stopped_by_sunlight=[name for name, item in items if crafting.stopped_by_sunlight(item, scenario)],
            )
        return {"round": self._round, "fight_started": started}

    def read_log(self) -> Iterator[Fields | None]:
        """Empty the log. Yields an event's fields for each entry, or None for one that is only part of an event."""
        log, length, self._fight.logged = self._fight.log, self._fight.logged, 0
        for index in range(length):
            entry = log[index]
            fields = _DECODERS[entry.event](self, entry.combatant, *entry.values)
            ref = self._refs[entry.combatant]
            yield fields and {"round": self._round, "turn": self._turn, "combatant": ref, **fields}

    def last_event(self) -> Fields:
        fight, everyone = self._fight, range(len(self._refs))
        ended = pb.FightEnded(
            winner=None if fight.now.winner == NONE else fight.now.winner,
            health=[fight.combatants[who].health for who in everyone],
            dead=[who for who in everyone if fight.extras[who].dead],
            out_of_time=fight.now.out_of_time,
        )
        return {"round": self._round, "turn": self._turn, "fight_ended": ended}

    def _cost(self, points: int) -> dict[str, int]:
        return {"ap" if self._has_ap else "actions": points}

    def _take_rolls(self, kept: int | None = None) -> list[pb.Roll]:
        rolls, self._rolls = self._rolls, []
        if rolls:
            next(roll for roll in rolls if kept in (None, roll.total)).kept = True
        return rolls

    def _die(self, _who: int, faces: int, face: int, exploded: int, subtracted: int, *_: int) -> None:
        self._dice.append(pb.Die(faces=faces, face=face, exploded=bool(exploded), subtracted=bool(subtracted)))

    def _kept(self, _who: int, count: int, face: int, subtracted: int, *_: int) -> None:
        dice = self._dice[len(self._dice) - count :]
        kept = next((die for die in dice if die.face == face), None)
        for die in dice:
            die.dropped, die.subtracted = die is not kept, bool(subtracted)

    def _opposed(self, *_: int) -> None:
        self._opposing, self._dice = self._dice, []

    def _rolled(self, _who: int, bonus: int, total: int, *_: int) -> None:
        self._rolls.append(pb.Roll(dice=self._dice, bonus=bonus, total=total))
        self._dice = []

    def _rolled_for(self, _who: int, purpose: int, margin: int, source: int, *_: int) -> Fields:
        name = "" if source == NONE else self._names.conditions[source]
        return {"rolled": {"purpose": purpose, "roll": self._take_rolls()[0], "margin": margin, "name": name}}

    def _checked(self, _who: int, purpose: int, number: int, success: int, crit: int, stunt: int, *_: int) -> Fields:
        opposed, self._opposing = self._opposing, []
        checked = {"purpose": purpose, "roll": self._take_rolls()[0], "difficulty": number, "opposed": opposed}
        outcome = {"success": bool(success), "critical_success": crit > 0, "critical_failure": crit < 0, "stunt": stunt}
        return {"checked": checked | outcome}

    def _turn_started(self, _who: int, points: int, bonus_ap: int, round_number: int, metres: int, *_: int) -> Fields:
        self._round, self._turn = round_number, self._turn + 1
        return {"turn_started": {**self._cost(points), "bonus_ap": bonus_ap, "metres": metres}}

    def _turn_ended(self, _who: int, banked: int, wasted: int, *_: int) -> Fields:
        return {"turn_ended": {"ap_banked": banked, "ap_wasted": wasted * self._has_ap}}

    def _moved(self, _who: int, x: int, y: int, metres: int, points: int, difficult: int, flags: int) -> Fields:
        ground = {"difficult_metres": difficult, "in_cover": bool(flags & 1), "slipped": bool(flags & 2)}
        path, self._path = self._path, []
        return {"moved": {"to": Square(x=x, y=y), "metres": metres, "path": path, **self._cost(points), **ground}}

    def _stepped(self, _who: int, x: int, y: int, *_: int) -> None:
        self._path.append(Square(x=x, y=y))

    def _door_changed(self, _who: int, door: int, state: int, broken: int, *_: int) -> Fields:
        return {"door_changed": {"door": door, "name": self._names.doors[door], "state": state, "broken": bool(broken)}}

    def _revived(self, _who: int, has_moved: int, x: int, y: int, *_: int) -> Fields:
        return {"revived": {"at": Square(x=x, y=y) if has_moved else None}}

    def _shoved(self, _who: int, x: int, y: int, metres: int, *_: int) -> Fields:
        return {"shoved": {"to": Square(x=x, y=y), "metres": metres}}

    def _acted(self, who: int, kind: int, target: int, slot: int, points: int, *_: int) -> Fields:
        acted: Fields = {"kind": _ACTED_KINDS[ActionKind(kind)], **self._cost(points)}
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

    def _attacked(self, who: int, target: int, slot: int, ammunition: int, kept: int, covered: int, *_: int) -> Fields:
        weapon = self._fight.stat_blocks[who].weapons[slot]
        attacked = pb.Attacked(
            target=self._refs[target],
            weapon=self._names.item(who, slot),
            ranged=not weapon.melee,
            ammunition_left=ammunition if ammunition >= 0 else None,
            damage=self._take_rolls(kept),
            blast=None if weapon.blast == NONE else weapon.blast,
            covered=bool(covered),
        )
        setattr(attacked, "ap" if self._has_ap else "actions", 0 if weapon.test.given else weapon.cost)
        return {"attacked": attacked}

    def _weapon_sacrificed(self, who: int, slot: int, kept: int, *_: int) -> Fields:
        return {"weapon_sacrificed": {"weapon": self._names.item(who, slot), "damage": self._take_rolls(kept)}}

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

    def _damaged(self, _who: int, damage: int, lost: int, health: int, carried: int, *_: int) -> Fields:
        details, self._damage_details = self._damage_details, {}
        return {"damaged": {"damage": damage, "health_lost": lost, "health": health, "carried": carried, **details}}

    def _healed(self, _who: int, amount: int, health: int, *_: int) -> Fields:
        return {"healed": {"amount": amount, "health": health}}

    def _grit_lost(self, _who: int, grit: int, *_: int) -> Fields:
        return {"grit_lost": {"grit": grit}}

    def _grappled(self, who: int, by: int, slot: int, *_: int) -> Fields:
        return {"grappled": {"by": self._refs[by], "weapon": None if slot == NONE else self._names.item(who, slot)}}

    def _ability_used(self, who: int, slot: int, target: int, uses: int, energy: int, mutation: int, *_: int) -> Fields:
        is_mutation = slot == MUTATION
        ability = self._fight.abilities[mutation if is_mutation else self._fight.stat_blocks[who].first_ability + slot]
        used = {
            "name": self._names.mutations[mutation] if is_mutation else self._names.ability(who, slot),
            "index": None if is_mutation else slot,
            "target": self._refs[target],
            "passive": ability.trigger != Trigger.CHOSEN,
            "uses_left": uses if uses >= 0 else None,
            "energy_left": energy if ability.prism else None,
        }
        return {"ability_used": used | self._cost(ability.cost)}

    def _ap_granted(self, _who: int, ap: int, at_once: int, *_: int) -> Fields:
        return {"ap_granted": {"ap": ap, "at_once": bool(at_once)}}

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
