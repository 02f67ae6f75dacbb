"""Text for the start and the end of the fight, and of each turn."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from fracas.v1 import replay_pb2 as pb
from fracas.v1.rules_pb2 import HouseRules, Ruleset
from fracas.v1.scenario_pb2 import Door, Ground, Map, MemberState
from fracas_cli.story.state import StoryState, format_square, in_brackets, pluralise
from fracas_sim.formats.scalars import enum_word

_GROUND = {Ground.KIND_DIFFICULT: "Difficult ground", Ground.KIND_CLIMB: "A climb", Ground.KIND_COVER: "Cover"}


def _describe_map(layout: Map) -> str:
    states = Counter(door.state for door in layout.doors)
    counts = (f"{states[state]} {enum_word(Door.State.DESCRIPTOR, state)}" for state in sorted(states))
    doors = f", with {pluralise(len(layout.doors), 'door')}{in_brackets(*counts)}" if states else ""
    return f"A map of {layout.width} by {layout.height} m{doors}."


class Phases(StoryState):
    def fight_started(self, start: pb.FightStarted) -> Iterator[str]:
        self.start.CopyFrom(start)
        rules = enum_word(Ruleset.DESCRIPTOR, start.rules)
        if start.name:
            yield start.name
        yield f"Fight {start.fight} of seed {start.seed}, under {rules} rules, engine version {start.engine_version}."
        if seated := [f"{name} plays {side}" for name, side in zip(start.players, start.sides, strict=False) if name]:
            yield f"Players: {', '.join(seated)}."
        yield from self._list_sides([combatant.health for combatant in start.combatants], dead=())
        if start.HasField("map"):
            yield _describe_map(start.map)
        for ground in start.ground:
            place = f"from {format_square(ground.min)} to {format_square(ground.max)}"
            lasts = f", while {ground.object} stands" if ground.object else ""
            notes = in_brackets(ground.name, f"grade {ground.grade}" * (ground.grade > 1))
            yield f"{_GROUND.get(ground.kind, 'Ground')}{notes} {place}{lasts}."
        for combatant in start.combatants:
            if combatant.stopped_by_sunlight:
                yield f"Sunlight stops {combatant.ref.label}'s {' and '.join(combatant.stopped_by_sunlight)}."
        order = (start.combatants[index] for index in start.order)
        yield f"Turn order: {', '.join(c.ref.label for c in order if c.health and not (c.object or c.left))}."

    def turn_started(self, turn: pb.TurnStarted) -> Iterator[str]:
        self.actor, self.has_paid_for_test = self.event.combatant.index, False
        yield from self.round_section()
        if self.rules.turn == HouseRules.TURN_ACTION_POINTS and not turn.actions:
            budget = f"{turn.ap} AP" + (f", {turn.bonus_ap} of them banked" if turn.bonus_ap else "")
            budget += f", after paying {turn.ap_owed} for reactions" if turn.ap_owed else ""
        else:
            budget = pluralise(turn.actions, "action") + (f" and a move of {turn.metres} m" if turn.metres else "")
        yield f"  Turn {self.event.turn}: {self.label} has {budget}."

    def turn_lost(self, _lost: pb.TurnLost) -> Iterator[str]:
        yield "    Loses the turn."

    def turn_ended(self, end: pb.TurnEnded) -> Iterator[str]:
        if end.ap_banked or end.ap_wasted:
            yield f"    Banks {end.ap_banked} AP" + (f" and wastes {end.ap_wasted}." if end.ap_wasted else ".")

    def mutated(self, mutation: pb.Mutated) -> Iterator[str]:
        yield from self.section("Chaos")
        yield f"  {self.label} mutates: {mutation.name}."

    def objective_met(self, met: pb.ObjectiveMet) -> Iterator[str]:
        yield f"  Objective met by {self.start.sides[met.side]}: {met.name}."

    def wear_rolled(self, wear: pb.WearRolled) -> Iterator[str]:
        if wear.die.face == 1:
            yield from self.section("Afterwards")
            fate = f"wears down to {wear.durability}" if wear.durability else "breaks"
            yield f"  {self.label}'s {wear.item.name} rolls a 1 and {fate}."

    def fight_ended(self, end: pb.FightEnded) -> Iterator[str]:
        yield ""
        if end.HasField("winner"):
            when = "as the attacker runs out of time after" if end.out_of_time else "in"
            yield f"Victory for {self.start.sides[end.winner]} {when} round {self.event.round}."
        elif end.HasField("forfeited_by"):
            yield f"A forfeit by {self.start.sides[end.forfeited_by]} in round {self.event.round}: {end.cause}."
        else:
            yield f"A draw after round {self.event.round}."
        yield from self._list_sides(end.health, set(end.dead))

    def _list_sides(self, health: Sequence[int], dead: Container[int]) -> Iterator[str]:
        def entry(index: int, combatant: pb.Combatant) -> str:
            if combatant.absent:
                return f"{combatant.ref.label} (absent)"
            fallen = "destroyed" if combatant.object else "dead" if index in dead else "down"
            left = f"{enum_word(MemberState.Left.DESCRIPTOR, combatant.left)} with " if combatant.left else ""
            return f"{combatant.ref.label} ({left}{self.format_health(health[index]) if health[index] else fallen})"

        for side, name in enumerate(self.start.sides):
            yield f"  {name}: " + ", ".join(entry(*c) for c in enumerate(self.start.combatants) if c[1].side == side)
