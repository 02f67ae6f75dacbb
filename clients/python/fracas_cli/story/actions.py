"""Text for a combatant's actions, and for the gear and luck that it spends."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.scenario_pb2 import Door, Ground, MemberState
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.story.dice import format_rolls
from fracas_cli.story.state import StoryState, format_cost, format_square, in_brackets, pluralise

_ACTS = {
    pb.Acted.KIND_AIM: "Takes aim",
    pb.Acted.KIND_DODGE: "Gets ready to dodge",
    pb.Acted.KIND_ASSIST: "Assists {target}",
    pb.Acted.KIND_GRAPPLE: "Grapples {target}",
    pb.Acted.KIND_SEIZE: "Grabs at {target}'s {name}",
    pb.Acted.KIND_ESCAPE: "Struggles to get free",
    pb.Acted.KIND_HIDE: "Tries to hide",
    pb.Acted.KIND_RECOVER: "Spends 1 grit to recover",
    pb.Acted.KIND_WORK: "Works on {name}",
    pb.Acted.KIND_READY: "Tries to get the {name} working",
    pb.Acted.KIND_FLEE: "Flees the field",
    pb.Acted.KIND_SURRENDER: "Surrenders",
    pb.Acted.KIND_OPEN: "Opens {name}",
    pb.Acted.KIND_CLOSE: "Closes {name}",
}
_LEFT = {pb.Acted.KIND_FLEE: MemberState.LEFT_FLED, pb.Acted.KIND_SURRENDER: MemberState.LEFT_SURRENDERED}
_LUCK = {
    Tactics.LUCK_ASSETS: " on 2 assets",
    Tactics.LUCK_MAXIMISE: " on the most damage, {damage}",
    Tactics.LUCK_HEAL: " on healing",
}
_STUNTS = {
    Tactics.STUNT_DAMAGE: " on {amount} more damage",
    Tactics.STUNT_MOVE: " on {amount} m of movement",
    Tactics.STUNT_DEFENCE: " on {amount} more defence against the next attack",
}


class Actions(StoryState):
    def moved(self, move: pb.Moved) -> Iterator[str]:
        if move.slipped and not move.metres:
            yield f"    Gets nowhere on the climb{in_brackets(format_cost(move.ap, move.actions))}."
            return
        paid = format_cost(move.ap if move.ap != move.metres else 0, move.actions)  # 1 AP a metre is not shown.
        difficult = f"{move.difficult_metres} m of it {self._slowed_by()}" if move.difficult_metres else ""
        ending = ", in cover" * move.in_cover + ", and can climb no further" * move.slipped
        yield f"    Moves {move.metres} m to {format_square(move.to)}{in_brackets(paid, difficult)}{ending}."

    def _slowed_by(self) -> str:
        """The event counts difficult ground and squeezing together. Only a large combatant can squeeze."""
        if self.combatant.size <= 1:
            return "difficult"
        is_difficult = any(ground.kind == Ground.KIND_DIFFICULT for ground in self.start.ground)
        return "difficult or squeezing" if is_difficult else "squeezing"

    def attacked(self, attack: pb.Attacked) -> Iterator[str]:
        is_blast = attack.HasField("blast")
        verb = "Blasts" if is_blast else "Shoots at" if attack.ranged else "Swings at"
        if attack.damage and not is_blast:  # There is no roll to hit.
            verb = "Shoots" if attack.ranged else "Strikes"
        notes = in_brackets(
            attack.weapon.name,
            f"{attack.blast} m radius" * is_blast,
            format_cost(attack.ap, attack.actions),
            f"{attack.ammunition_left} left" * attack.HasField("ammunition_left"),
        )
        yield f"    {verb} {attack.target.label}{' in cover' * attack.covered}{notes}{format_rolls(attack.damage)}."

    def acted(self, act: pb.Acted) -> Iterator[str]:
        if act.kind in _LEFT:
            self.combatant.left = _LEFT[act.kind]
        wording = "Tries to open {name}" if self._may_be_locked(act) else _ACTS.get(act.kind, "Acts")
        action = wording.format(target=act.target.label, name=act.name or "weapon")
        yield f"    {action}{in_brackets(format_cost(act.ap, act.actions))}."

    def _may_be_locked(self, act: pb.Acted) -> bool:
        """The event has only the door's name, which other doors may share."""
        states = (door.state for door in self.start.map.doors if door.name == act.name)
        return act.kind == pb.Acted.KIND_OPEN and Door.STATE_LOCKED in states

    def door_changed(self, change: pb.DoorChanged) -> Iterator[str]:
        act = self.previous.acted
        is_told = act.kind in (pb.Acted.KIND_OPEN, pb.Acted.KIND_CLOSE) and not self._may_be_locked(act)
        self.start.map.doors[change.door].state = change.state
        if change.broken:
            yield self.effect_line(f"no longer bars the way: {change.name} is open for good.")
        elif not is_told:
            yield self.effect_line(f"{'opens' if change.state == Door.STATE_OPEN else 'closes'} {change.name}.")

    def ability_used(self, use: pb.AbilityUsed) -> Iterator[str]:
        on_another = use.HasField("target") and use.target.index != self.event.combatant.index
        target = f" on {use.target.label}" * on_another
        notes = in_brackets(
            format_cost(use.ap, use.actions),
            f"{pluralise(use.uses_left, 'use')} left" * use.HasField("uses_left"),
            f"{use.energy_left} energy left" * use.HasField("energy_left"),
        )
        if use.passive:
            yield f"    {self.label} sets off {use.name}{target}{notes}."
        else:
            yield f"    Uses {use.name}{target}{notes}."

    def weapon_sacrificed(self, sacrifice: pb.WeaponSacrificed) -> Iterator[str]:
        yield self.effect_line(f"breaks the {sacrifice.weapon.name} to roll again{format_rolls(sacrifice.damage)}.")

    def shield_sacrificed(self, sacrifice: pb.ShieldSacrificed) -> Iterator[str]:
        yield self.effect_line(f"gives up the shield to block {sacrifice.blocked}.")

    def armour_sacrificed(self, sacrifice: pb.ArmourSacrificed) -> Iterator[str]:
        left = f"{sacrifice.durability} durability left" if sacrifice.durability else "and it breaks"
        yield self.effect_line(f"lets the armour take {sacrifice.points}, {left}.")

    def luck_pushed(self, push: pb.LuckPushed) -> Iterator[str]:
        yield self.effect_line(f"pushes their luck: {'it works after all' if push.success else 'a mishap'}!")

    def luck_spent(self, luck: pb.LuckSpent) -> Iterator[str]:
        yield self.effect_line(f"spends a luck token{_LUCK.get(luck.use, '').format(damage=luck.damage)}.")

    def stunt_spent(self, stunt: pb.StuntSpent) -> Iterator[str]:
        yield self.effect_line(f"spends the stunt{_STUNTS.get(stunt.use, '').format(amount=stunt.amount)}.")
