"""Text for a combatant's actions, and for the gear, luck and plot points that it spends."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.scenario_pb2 import Door, Ground, MemberState
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.story.dice import format_dice, format_rolls
from fracas_cli.story.state import StoryState, format_cost, format_square, in_brackets, pluralise

_ACTS = {
    pb.Acted.KIND_AIM: "takes aim",
    pb.Acted.KIND_DODGE: "gets ready to dodge",
    pb.Acted.KIND_ASSIST: "assists {target}",
    pb.Acted.KIND_GRAPPLE: "grapples {target}",
    pb.Acted.KIND_SEIZE: "grabs at {target}'s {name}",
    pb.Acted.KIND_ESCAPE: "struggles to get free",
    pb.Acted.KIND_HIDE: "tries to hide",
    pb.Acted.KIND_RECOVER: "spends 1 grit to recover",
    pb.Acted.KIND_WORK: "works on {name}",
    pb.Acted.KIND_READY: "tries to get the {name} working",
    pb.Acted.KIND_FLEE: "flees the field",
    pb.Acted.KIND_SURRENDER: "surrenders",
    pb.Acted.KIND_OPEN: "opens {name}",
    pb.Acted.KIND_CLOSE: "closes {name}",
    pb.Acted.KIND_RELOAD: "reloads the {name}",
    pb.Acted.KIND_WITHDRAW: "withdraws, to move with no free attacks",
    pb.Acted.KIND_EXTRA_ACTION: "takes an extra action, at a step down on every skill this turn",
    pb.Acted.KIND_AIM_AT: "takes aim at {target}",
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

    def acted(self, act: pb.Acted) -> Iterator[str]:
        if act.kind in _LEFT:
            self.combatant.left = _LEFT[act.kind]
        if act.kind == pb.Acted.KIND_READY and self.is_actor:
            self.has_paid_for_test = bool(act.ap or act.actions)
        wording = "tries to open {name}" if self._may_be_locked(act) else _ACTS.get(act.kind, "acts")
        action = wording.format(target=act.target.label, name=act.name or "weapon")
        yield self.action_line(f"{action}{in_brackets(format_cost(act.ap, act.actions))}.")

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

    def weapon_sacrificed(self, sacrifice: pb.WeaponSacrificed) -> Iterator[str]:
        rolls = format_rolls(sacrifice.damage, self.rules)
        yield self.effect_line(f"breaks the {sacrifice.weapon.name} to roll again{rolls}.")

    def shield_sacrificed(self, sacrifice: pb.ShieldSacrificed) -> Iterator[str]:
        yield self.effect_line(f"gives up the shield to block {sacrifice.blocked}.")

    def armour_sacrificed(self, sacrifice: pb.ArmourSacrificed) -> Iterator[str]:
        left = f"{sacrifice.durability} durability left" if sacrifice.durability else "and it breaks"
        yield self.effect_line(f"lets the armour take {sacrifice.points}, {left}.")

    def luck_pushed(self, push: pb.LuckPushed) -> Iterator[str]:
        yield self.effect_line(f"pushes their luck: {'it works after all' if push.success else 'a mishap'}!")

    def luck_spent(self, luck: pb.LuckSpent) -> Iterator[str]:
        yield self.effect_line(f"spends a luck token{_LUCK.get(luck.use, '').format(damage=luck.damage)}.")

    def plot_points_spent(self, spent: pb.PlotPointsSpent) -> Iterator[str]:
        points = f"{pluralise(spent.points, 'plot point')} ({spent.points_left} left)"
        raised = ", raised to the points spent," * (spent.amount > sum(die.face for die in spent.dice))
        effect = f"takes {spent.amount} off the damage" if spent.on_damage else f"adds {spent.amount}, for a success"
        yield self.effect_line(f"spends {points}: {format_dice(spent.dice)}{raised} {effect}.")

    def stunt_spent(self, stunt: pb.StuntSpent) -> Iterator[str]:
        yield self.effect_line(f"spends the stunt{_STUNTS.get(stunt.use, '').format(amount=stunt.amount)}.")
