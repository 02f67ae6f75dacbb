"""A replay, told as a story."""

from collections.abc import Iterable, Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.rules_pb2 import Ruleset
from fracas_sim.scenario.problems import plain
from fracas_sim.scenario.spelling import enum_word


def tell_story(events: Iterable[pb.Event]) -> Iterator[str]:
    """Lines that are safe for a terminal. Events of a kind that a newer server sends are skipped."""
    teller = _Teller()
    for event in events:
        if kind := event.WhichOneof("kind"):
            yield from map(plain, getattr(teller, kind)(event, event.combatant.label, getattr(event, kind)))


def _rolls(rolls: Iterable[pb.Roll]) -> str:
    ordered = sorted(rolls, key=lambda roll: not roll.kept)
    others = " and ".join(map(_roll, ordered[1:]))
    return _roll(ordered[0]) + (f", kept over {others}" if others else "")


def _roll(roll: pb.Roll) -> str:
    """Such as `d6 [6! 2 3] + 1 = 12`, where ! marks a die that exploded."""
    groups: list[tuple[int, bool, list[str]]] = []
    for die in roll.dice:
        if not groups or groups[-1][:2] != (die.faces, die.subtracted):
            groups.append((die.faces, die.subtracted, []))
        groups[-1][2].append(f"{die.face}{'!' * die.exploded}")
    parts = [f"{'-' if subtracted else '+'} d{faces} [{' '.join(shown)}]" for faces, subtracted, shown in groups]
    if not parts:
        return str(roll.total)
    if roll.bonus:
        parts.append(f"{'-' if roll.bonus < 0 else '+'} {abs(roll.bonus)}")
    return f"{' '.join(parts).removeprefix('+ ')} = {roll.total}"


class _Teller:
    """A method for each kind of event, named as in `Event`."""

    def __init__(self) -> None:
        self._start = pb.FightStarted()
        self._round = 0
        self._wear_begun = False

    def fight_started(self, _event: pb.Event, _who: str, start: pb.FightStarted) -> Iterator[str]:
        self._start = start
        rules = enum_word(Ruleset.DESCRIPTOR, start.rules)
        if start.name:
            yield start.name
        yield f"Fight {start.fight} of seed {start.seed}, under {rules} rules, engine version {start.engine_version}."
        yield from self._roll_call([combatant.health for combatant in start.combatants])
        standing = (start.combatants[who] for who in start.order if start.combatants[who].health)
        yield f"Turn order: {', '.join(combatant.ref.label for combatant in standing)}."

    def turn_started(self, event: pb.Event, who: str, turn: pb.TurnStarted) -> Iterator[str]:
        if event.round != self._round:
            self._round = event.round
            yield ""
            yield f"Round {event.round}"
        banked = f", {turn.bonus_ap} of them banked" if turn.bonus_ap else ""
        yield f"  Turn {event.turn}: {who} has {turn.ap} AP{banked}."

    def moved(self, _event: pb.Event, _who: str, move: pb.Moved) -> Iterator[str]:
        yield f"    Moves {move.metres} m to [{move.to.x}, {move.to.y}]."

    def attacked(self, _event: pb.Event, _who: str, attack: pb.Attacked) -> Iterator[str]:
        left = f", {attack.ammunition_left} left" if attack.HasField("ammunition_left") else ""
        verb = "Shoots" if attack.ranged else "Strikes"
        yield f"    {verb} {attack.target.label} ({attack.weapon.name}, {attack.ap} AP{left}): {_rolls(attack.damage)}."

    def weapon_sacrificed(self, _event: pb.Event, who: str, sacrifice: pb.WeaponSacrificed) -> Iterator[str]:
        yield f"      {who} breaks the {sacrifice.weapon.name} to roll again: {_rolls(sacrifice.damage)}."

    def shield_sacrificed(self, _event: pb.Event, who: str, sacrifice: pb.ShieldSacrificed) -> Iterator[str]:
        yield f"      {who} gives up the shield to block {sacrifice.blocked}."

    def armour_sacrificed(self, _event: pb.Event, who: str, sacrifice: pb.ArmourSacrificed) -> Iterator[str]:
        left = f"{sacrifice.durability} durability left" if sacrifice.durability else "and it breaks"
        yield f"      {who} lets the armour take {sacrifice.points}, {left}."

    def damaged(self, event: pb.Event, who: str, hit: pb.Damaged) -> Iterator[str]:
        line = f"      {who} takes {hit.damage or 'no damage'}" + (f" ({hit.reduced} stopped)" if hit.reduced else "")
        if hit.health_lost:
            line += f" and loses {hit.health_lost} health, leaving {hit.health}"
        if hit.carried and hit.health:
            line += f"; {hit.carried} of {self._start.combatants[event.combatant.index].threshold} toward a threshold"
        yield line + "."

    def downed(self, _event: pb.Event, who: str, _down: pb.Downed) -> Iterator[str]:
        yield f"      {who} goes down!"

    def turn_ended(self, _event: pb.Event, _who: str, end: pb.TurnEnded) -> Iterator[str]:
        if end.ap_banked or end.ap_wasted:
            yield f"    Banks {end.ap_banked} AP" + (f" and wastes {end.ap_wasted}." if end.ap_wasted else ".")

    def wear_rolled(self, _event: pb.Event, who: str, wear: pb.WearRolled) -> Iterator[str]:
        if wear.die.face == 1:
            if not self._wear_begun:
                self._wear_begun = True
                yield ""
                yield "Afterwards"
            fate = f"wears down to {wear.durability}" if wear.durability else "breaks"
            yield f"  {who}'s {wear.item.name} rolls a 1 and {fate}."

    def fight_ended(self, event: pb.Event, _who: str, end: pb.FightEnded) -> Iterator[str]:
        yield ""
        if end.HasField("winner"):
            yield f"Victory for {self._start.sides[end.winner]} in round {event.round}."
        else:
            yield f"A draw after round {event.round}."
        yield from self._roll_call(list(end.health))

    def _roll_call(self, health: list[int]) -> Iterator[str]:
        for side, name in enumerate(self._start.sides):
            members = [
                (c.ref.label, left) for c, left in zip(self._start.combatants, health, strict=True) if c.side == side
            ]
            yield f"  {name}: " + ", ".join(f"{who} ({f'{left} health' if left else 'down'})" for who, left in members)
