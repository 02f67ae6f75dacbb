"""From the kernel's log to `Event` messages."""

from typing import Any

from fracas.v1 import replay_pb2 as pb
from fracas.v1.scenario_pb2 import Square
from fracas.v1.simulator_pb2 import ReplayResponse
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.codes import Event
from fracas_sim.kernel.state import ARMOUR, FISTS, LOG_LENGTH, NOBODY, SHIELD, Fight
from fracas_sim.scenario import defaults, rulesets
from fracas_sim.scenario.encounter import Encounter

_OTHER_ITEMS = {
    FISTS: pb.ItemRef(kind=pb.ItemRef.KIND_FISTS, name="fists"),
    ARMOUR: pb.ItemRef(kind=pb.ItemRef.KIND_ARMOUR, name="armour"),
    SHIELD: pb.ItemRef(kind=pb.ItemRef.KIND_SHIELD, name="shield"),
}


class Narrator:
    """Reads one watched fight. Each kind of entry has a method of its name, which may give an event's fields."""

    def __init__(self, encounter: Encounter, fight: Fight) -> None:
        self._encounter, self._fight = encounter, fight
        self._refs = [pb.CombatantRef(index=n, id=s.member.id, label=s.label) for n, s in enumerate(encounter.seats)]
        self._readers = {event.value: getattr(self, f"_{event.name.lower()}") for event in Event}
        self._round, self._turn, self._taken_off = fight.now.round, 0, 0
        self._dice: list[pb.Die] = []
        self._rolls: list[pb.Roll] = []

    def begin(self, page: ReplayResponse) -> None:
        scenario, fight = self._encounter.scenario, self._fight
        started = pb.FightStarted(
            name=scenario.name,
            rules=rulesets.ruleset_of(scenario),
            seed=fight.now.seed,
            fight=fight.now.number,
            engine_version=ENGINE_VERSION,
            sides=[defaults.side_name(side, k) for k, side in enumerate(scenario.sides)],
            order=fight.setup.orders[fight.now.order].places[: fight.setup.count],
            warnings=self._encounter.warnings,
        )
        for who, ref in enumerate(self._refs):
            body, at = fight.bodies[who], Square(x=fight.field.x[who], y=fight.field.y[who])
            started.combatants.add(ref=ref, side=body.side, at=at, health=body.health, threshold=body.threshold)
        page.events.add(round=self._round, fight_started=started)

    def read_log(self, page: ReplayResponse) -> int:
        """Turn the log into events and clear it. Returns how many entries it had."""
        log = self._fight.log
        length, log.length = log.length, 0
        if length > LOG_LENGTH:
            raise OverflowError("one action rolled more dice than the log can hold")
        for entry in log.entries[:length]:
            if kind := self._readers[entry.event](entry.who, *entry.figures):
                page.events.add(round=self._round, turn=self._turn, combatant=self._refs[entry.who], **kind)
        return length

    def end(self, page: ReplayResponse) -> None:
        winner, health = self._fight.now.winner, [body.health for body in self._fight.bodies[: len(self._refs)]]
        ended = pb.FightEnded(winner=None if winner == NOBODY else winner, health=health)
        page.events.add(round=self._round, turn=self._turn, fight_ended=ended)

    def _item(self, who: int, item: int) -> pb.ItemRef:
        if item in _OTHER_ITEMS:
            return _OTHER_ITEMS[item]
        name = defaults.weapon_name(self._encounter.seats[who].member.weapons.items[item], item)
        return pb.ItemRef(kind=pb.ItemRef.KIND_WEAPON, index=item, name=name)

    def _take_rolls(self, kept: int) -> list[pb.Roll]:
        rolls, self._rolls = self._rolls, []
        next(roll for roll in rolls if roll.total == kept).kept = True
        return rolls

    def _die(self, _who: int, faces: int, face: int, exploded: int, subtracted: int) -> None:
        self._dice.append(pb.Die(faces=faces, face=face, exploded=bool(exploded), subtracted=bool(subtracted)))

    def _rolled(self, _who: int, bonus: int, total: int, *_: int) -> None:
        self._rolls.append(pb.Roll(dice=self._dice, bonus=bonus, total=total))
        self._dice = []

    def _reduced(self, _who: int, taken_off: int, *_: int) -> None:
        self._taken_off = taken_off

    def _turn_started(self, _who: int, ap: int, bonus_ap: int, round_number: int, *_: int) -> dict[str, Any]:
        self._round, self._turn = round_number, self._turn + 1
        return {"turn_started": pb.TurnStarted(ap=ap, bonus_ap=bonus_ap)}

    def _moved(self, _who: int, x: int, y: int, metres: int, ap: int) -> dict[str, Any]:
        return {"moved": pb.Moved(to=Square(x=x, y=y), metres=metres, ap=ap)}

    def _attacked(self, who: int, target: int, slot: int, ammunition: int, kept: int) -> dict[str, Any]:
        weapon = self._fight.sheets[who].weapons[slot]
        attacked = pb.Attacked(
            target=self._refs[target],
            weapon=self._item(who, slot),
            ap=weapon.ap,
            ranged=not weapon.melee,
            ammunition_left=ammunition if ammunition >= 0 else None,
            damage=self._take_rolls(kept),
        )
        return {"attacked": attacked}

    def _weapon_sacrificed(self, who: int, slot: int, kept: int, *_: int) -> dict[str, Any]:
        return {"weapon_sacrificed": pb.WeaponSacrificed(weapon=self._item(who, slot), damage=self._take_rolls(kept))}

    def _shield_sacrificed(self, _who: int, blocked: int, *_: int) -> dict[str, Any]:
        return {"shield_sacrificed": pb.ShieldSacrificed(blocked=blocked)}

    def _armour_sacrificed(self, _who: int, points: int, durability: int, *_: int) -> dict[str, Any]:
        return {"armour_sacrificed": pb.ArmourSacrificed(points=points, durability=durability)}

    def _damaged(self, _who: int, damage: int, lost: int, health: int, carried: int) -> dict[str, Any]:
        damaged = pb.Damaged(damage=damage, reduced=self._taken_off, health_lost=lost, health=health, carried=carried)
        return {"damaged": damaged}

    def _downed(self, *_: int) -> dict[str, Any]:
        return {"downed": pb.Downed()}

    def _turn_ended(self, _who: int, banked: int, wasted: int, *_: int) -> dict[str, Any]:
        return {"turn_ended": pb.TurnEnded(ap_banked=banked, ap_wasted=wasted)}

    def _wear_rolled(self, who: int, item: int, face: int, durability: int, *_: int) -> dict[str, Any]:
        die = pb.Die(faces=6, face=face)
        return {"wear_rolled": pb.WearRolled(item=self._item(who, item), die=die, durability=durability)}
