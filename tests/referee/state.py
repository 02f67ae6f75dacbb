"""The fight as the referee sees it, and a cursor into its events."""

import copy
from collections import Counter

from referee.combatant import Combatant
from referee.defaults import condition_names, enum_word, field_or, rules_of, switches
from referee.field import Field
from referee.squares import square, within


class FightState:
    def __init__(self, scenario, events, note_turn):
        self.scenario, self.rules, self.events, self.cursor = scenario, rules_of(scenario), events, 1
        start = events[0].fight_started
        assert switches(start.switches) == self.rules.switches
        members = [(k, m) for k, side in enumerate(scenario.sides) for m in side.members for _ in range(m.count or 1)]
        self.combatants = [
            Combatant(scenario, self.rules, *s, c) for s, c in zip(members, start.combatants, strict=True)
        ]
        for who in self.combatants:
            who.holder = self.find(who.member.state.held_by) if who.member.state.held_by else None
            who.aiming_at = self.find(who.member.state.aiming_at) if who.member.state.aiming_at else None
        self.order = [self.combatants[index] for index in start.order]
        self.round, self.turn, self.actor = scenario.progress.round or 1, 0, None
        self.place = -1  # In the order, of whoever's turn it is.
        self.ap = self.actions = self.metres = self.aim = self.extra_actions = 0
        self.last_progress = field_or(scenario.progress, "last_progress", self.round - 1)
        self.tokens = [self._tokens(side) for side in scenario.sides]
        self.done = [[objective.done for objective in side.objectives] for side in scenario.sides]
        self.simple_target = None  # The target that `simple` keeps.
        self.met = set()  # The sides that have met an objective.
        self.awaiting_luck = []  # The newly downed, whom a luck token may still heal.
        self.health_events = {}  # For each victim, the last of those that wait until their cause is resolved.
        self.waiting_attacks = []  # Passive abilities with an `attack`, which wait for the end of an action or a step.
        self.in_passive = False  # Whether a passive ability is being resolved, and so sets off nothing.
        self.in_granted_attack = False
        self.has_ended = False  # If an answer to `goes_down` undoes the end, that counts once all have answered.
        self.edges, self.condition_names = self._edges(), condition_names(scenario)
        self.has_map = scenario.HasField("map")
        self.has_paths = self.has_map or self.rules.blocking  # Whether moves list their squares.
        self.field = Field(self._map(), self.edges, self.combatants, self.find, blocking=self.rules.blocking)
        self.seen = Counter()  # The rarer cases that were checked, so that a test can show that it reached them.
        self.note_turn, self.noted = note_turn, None  # The state is noted as this turn starts.

    def _tokens(self, side):
        """The fewest and the most luck tokens that the side may have, since no event gives the number."""
        if not self.rules.luck_pool or not (side.HasField("luck_tokens") or side.HasField("missions")):
            return 0, 0
        return field_or(side, "luck_tokens", side.missions + 1), field_or(side, "luck_tokens", side.missions + 6)

    def _map(self):
        """Only the segments of a drawing or a file are taken from the replay."""
        is_plain = not (self.scenario.map.drawing or self.scenario.map.HasField("imported"))
        return self.scenario.map if is_plain else self.events[0].fight_started.map

    def _edges(self):
        if self.scenario.HasField("map"):
            return (0, 0), (self._map().width - 1, self._map().height - 1)
        if self.scenario.progress.HasField("field"):
            return square(self.scenario.progress.field.min), square(self.scenario.progress.field.max)
        tasks = [square(task.at) for side in self.scenario.sides for task in side.objectives if not task.rounds]
        starts = [who.at for who in self.combatants]
        if self.rules.blocking:  # The field covers every distance that could have been drawn.
            ends = [field_or(self.scenario.distance, end, 12) for end in ("min", "max")]
            in_columns = [who for who in self.combatants if not who.member.HasField("at")]
            starts += [(who.side * metres, who.at[1]) for who in in_columns for metres in ends]
        xs, ys = zip(*tasks, *starts, strict=True)
        return (min(xs) - 12, min(ys) - 12), (max(xs) + 12, max(ys) + 12)

    def state(self):
        fight = (
            self.round,
            self.actor.index,
            self.ap,
            self.actions,
            [*map(list, self.done)],
            [who.index for who in self.order],
        )
        doors = [door.state for door in self.field.doors]
        return [{"fight": fight, "field": (self.edges, doors)}, *(who.state() for who in self.combatants)]

    def copy(self):
        """It shares what never changes."""
        fixed = [self.scenario, self.rules, self.events, self.field.plan, self.noted]
        for who in self.combatants:
            fixed += [who.member, *(weapon.spec for weapon in who.weapons), *(a.spec for a in who.working_abilities())]
        return copy.deepcopy(self, {id(shared): shared for shared in fixed})

    def find(self, name):
        return next(who for who in self.combatants if name in (who.label, who.member.id))

    def peek(self, kind, who=None):
        """The next event's details, if it is of this kind and about this combatant."""
        event = self.events[self.cursor]
        if event.HasField(kind) and (who is None or event.combatant.index == who.index):
            return getattr(event, kind)
        return None

    def look_ahead(self, *kinds):
        """The next event of any of these kinds, however far off."""
        rest = (self.events[n] for n in range(self.cursor, len(self.events)))
        return next(event for event in rest if event.WhichOneof("kind") in kinds)

    def first_part_of_move(self):
        """The event that follows any climbing checks, or None if the first step sets off an ability."""
        event = self.look_ahead("moved", "ability_used")
        return event.moved if event.HasField("moved") else None

    def expect(self, kind, who=None, /, **fields):
        """Read the next event, which must be this one. None stands for a field that is absent."""
        details = self.peek(kind, who)
        assert details is not None, f"expected {kind} of {who} with {fields}"
        event = self.events[self.cursor]
        assert (event.round, event.turn) == (self.round, self.turn)
        wrong = {name: value for name, value in fields.items() if _field(details, name) != value}
        assert not wrong, f"expected {kind} with {wrong}"
        self.cursor += 1
        return details

    def expect_each(self, kind, combatants):
        """One event about each of them, in any order."""
        waiting = list(combatants)
        while waiting:
            who = next((combatant for combatant in waiting if self.peek(kind, combatant) is not None), waiting[0])
            self.expect(kind, who)
            waiting.remove(who)

    def ground(self, kind, at):
        return [
            ground
            for ground in self.scenario.ground
            if enum_word(ground, "kind") == kind and within(at, square(ground.min), square(ground.max))
            if not (ground.object and self.find(ground.object).down)
        ]

    def cover_grade(self, at):
        return max((ground.grade or 1 for ground in self.ground("cover", at)), default=0)

    def step_metres(self, who, to):
        """The movement that a step to this square costs."""
        return (1 + bool(self.ground("difficult", to))) * (1 + self.field.plan.squeezes(to, who.size))

    def enemies(self, who):
        return [other for other in self.combatants if other.side != who.side and not other.down]

    def standing_sides(self):
        """Reinforcements keep their side in the fight, and those who await a summons do not (N6)."""
        return {who.side for who in self.combatants if who.is_standing or (who.absent and not who.member.summoned_by)}

    @property
    def over(self):
        return len(self.standing_sides()) < 2 or bool(self.met) or self.has_ended

    def can_pay(self, ap):
        return self.ap >= ap if self.actor.has_ap else self.actions > 0

    def pay(self, who, event, ap, actions=1):
        """Check that the event has this cost, in AP or in actions, and that the actor can pay it."""
        assert who is self.actor
        assert (event.ap, event.actions) == ((ap, 0) if who.has_ap else (0, actions))
        self.ap, self.actions = self.ap - event.ap, self.actions - event.actions
        assert min(self.ap, self.actions) >= 0
        who.sums["ap_used"] += event.ap

    def note_health_event(self, when, who, source):
        if not self.in_passive:
            self.health_events[who] = when, source

    def forfeit_ap(self, who):
        """It loses all its AP, and the turn if that is its own."""
        who.bonus_ap = who.bonus_actions = 0
        if who is self.actor:
            self.ap, self.actions, self.metres, self.stopped = 0, 0, 0, True


def _field(details, name):
    field = details.DESCRIPTOR.fields_by_name[name]
    if field.enum_type:
        return enum_word(details, name)
    if field.has_presence and not details.HasField(name):
        return None
    value = getattr(details, name)
    if name == "type":
        return value.lower()
    if field.message_type:
        return square(value) if field.message_type.name == "Square" else value.index
    return list(value) if field.is_repeated else value
