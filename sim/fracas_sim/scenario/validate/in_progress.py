"""Validates a fight in progress."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Ground, Member, Scenario
from fracas_sim import rulesets
from fracas_sim.errors import ParseError, Problems, quote
from fracas_sim.formats.scalars import UnknownName
from fracas_sim.scenario.maps.layout import Arena
from fracas_sim.scenario.maps.placement import stands_where_summoned
from fracas_sim.scenario.resolve import defaults, roster
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.initial_state import InitialState, resolve_initial_state
from fracas_sim.scenario.resolve.roster import RosterEntry
from fracas_sim.scenario.validate.mid_turn import validate_turn_state


def validate_state(
    member: Member, scenario: Scenario, rules: HouseRules, table: ConditionTable, path: str, problems: Problems
) -> InitialState | None:
    """Return the member's initial state, or None if an error leaves it unknown."""
    state, has_wounds = member.state, rules.harm == HouseRules.HARM_STUN_AND_WOUNDS
    if state.bonus_ap > rules.bonus_ap_cap:
        problems.add_error(f"{path}.state.bonus_ap", f"this is over the cap of {rules.bonus_ap_cap} bonus AP")
    if has_wounds and state.HasField("wounds") and state.HasField("health_lost"):
        problems.add_error(f"{path}.state.health_lost", "this is another name for wounds, which is given too")
    if state.HasField("mutation") and not scenario.chaos.mutations:
        problems.add_error(f"{path}.state.mutation", "a mutation needs a chaos zone; give the scenario a chaos")
    elif state.HasField("mutation") and member.traits:
        problems.add_error(f"{path}.state.mutation", "objects, robots and vehicles never mutate")
    if state.summoned and not member.HasField("summoned_by"):
        problems.add_error(f"{path}.state.summoned", "only a member with a summoned_by can have been summoned")
    if state.fleeing and not member.HasField("morale"):
        problems.add_error(f"{path}.state.fleeing", "this says that its morale has broken, and it has no morale")
    if state.HasField("aiming_at") and not rulesets.has_ap(rules):
        problems.add_error(f"{path}.state.aiming_at", "an aim lasts past its turn only under turn: action_points")
    try:
        initial = resolve_initial_state(member, scenario, rules, table)
    except ParseError as error:  # Any other error has been recorded on its own field.
        if isinstance(error, UnknownName) and error.what == "mutation":
            problems.add_error(f"{path}.state.mutation", str(error))
        return None
    if initial.full_health < 1 and not (state.down or state.dead):
        problems.add_error(f"{path}.health", f"its conditions lower this to {initial.full_health}, so it cannot fight")
    elif state.health_lost > initial.full_health > 0 and not has_wounds:
        problems.add_error(f"{path}.state.health_lost", f"this is more than its health, which is {initial.full_health}")
    elif state.HasField("down") and not state.down and initial.health == 0:
        why = "is dead" if state.dead else "has lost all its health"
        problems.add_error(f"{path}.state.down", f"it {why}, so it is down")
    elif state.left and (initial.health == 0 or defaults.is_object(member)):
        problems.add_error(f"{path}.state.left", "the downed and objects cannot leave a fight")
    elif defaults.is_absent(member, scenario) and (initial.health == 0 or state.left or state.fleeing):
        how = "give its state summoned: true" if member.HasField("summoned_by") else "give progress a later round"
        cause = "it has yet to join the fight, so it cannot be down, be fleeing or have left"
        problems.add_error(f"{path}.state", f"{cause}; if it has joined, {how}")
    validate_turn_state(member, scenario, rules, initial, path, problems)
    return initial


def validate_progress(
    scenario: Scenario, combatants: list[RosterEntry], states: list[InitialState], problems: Problems
) -> None:
    fighting, present, standing_sides = list[bool](), list[bool](), set[int]()
    for entry, initial in zip(combatants, states, strict=True):
        member = entry.member
        fighting.append(initial.health > 0 and not defaults.is_object(member) and not member.state.left)
        present.append(fighting[-1] and not defaults.is_absent(member, scenario))
        if present[-1] or (fighting[-1] and not member.HasField("summoned_by")):
            standing_sides.add(entry.side)
    if len(standing_sides) < 2 and not problems.has_errors:
        problems.add_error("sides", "the fight is already over: it needs two sides with someone standing")
    _validate_holds(combatants, present, problems)
    _validate_aims(combatants, states, present, problems)
    if not scenario.HasField("progress"):
        return
    if scenario.progress.round > defaults.round_limit(scenario):
        problems.add_error("progress.round", f"this is past the round limit of {defaults.round_limit(scenario)}")
    _validate_stalemate(scenario, problems)
    _validate_order(scenario, combatants, fighting, problems)


def validate_squares(
    scenario: Scenario, rules: HouseRules, combatants: list[RosterEntry], arena: Arena | None, problems: Problems
) -> None:
    """On a map anyone may be hidden anywhere (M4). Building an arena has already kept everyone on the field."""
    if scenario.HasField("map") or (rules.blocking and arena is None):
        return
    _validate_hiding(scenario, combatants, arena, problems)
    if scenario.progress.HasField("field") and arena is None:
        _validate_field(scenario, combatants, problems)


def _validate_stalemate(scenario: Scenario, problems: Problems) -> None:
    rounds_since = (scenario.progress.round or 1) - defaults.last_progress(scenario.progress)
    if rounds_since < 0:
        problems.add_error("progress.last_progress", "this is later than the current round")
    elif rounds_since > defaults.STALEMATE_ROUNDS and defaults.is_played_to_a_finish(scenario):
        message = f"the fight is already a draw, after {defaults.STALEMATE_ROUNDS} rounds with no progress"
        problems.add_error("progress.last_progress", message)


def _validate_holds(combatants: list[RosterEntry], present: list[bool], problems: Problems) -> None:
    held = [who for who, entry in enumerate(combatants) if entry.member.state.HasField("held_by")]
    if not held:
        return
    index = roster.combatant_index(combatants)
    for who in held:
        entry, path = combatants[who], f"{combatants[who].path}.state.held_by"
        holder = problems.attempt(path, index.find, entry.member.state.held_by)
        if holder is not None and (combatants[holder].side == entry.side or not present[holder]):
            label = quote(combatants[holder].label)
            problems.add_error(path, f"only a standing enemy can hold it, and {label} is not one")
        elif not present[who] or Member.TRAIT_VEHICLE in entry.member.traits:
            problems.add_error(path, "the absent, the downed, objects and vehicles cannot be held")


def _validate_aims(
    combatants: list[RosterEntry], states: list[InitialState], present: list[bool], problems: Problems
) -> None:
    aiming = [who for who, entry in enumerate(combatants) if entry.member.state.HasField("aiming_at")]
    if not aiming:
        return
    index = roster.combatant_index(combatants)
    for who in aiming:
        entry, path = combatants[who], f"{combatants[who].path}.state.aiming_at"
        if not present[who]:
            problems.add_error(path, "the absent, the downed and objects cannot aim")
        elif (target := problems.attempt(path, index.find, entry.member.state.aiming_at)) is not None:
            other = combatants[target]
            stands = present[target] or (defaults.is_object(other.member) and states[target].health > 0)
            if other.side == entry.side or not stands:
                problems.add_error(path, f"it can aim only at a standing enemy, and {quote(other.label)} is not one")


def _validate_hiding(
    scenario: Scenario, combatants: list[RosterEntry], arena: Arena | None, problems: Problems
) -> None:
    covers = [roster.corners(ground) for ground in scenario.ground if ground.kind == Ground.KIND_COVER]
    for who, entry in enumerate(combatants):
        if entry.member.state.hidden and stands_where_summoned(entry.member):
            problems.add_error(f"{entry.path}.state.hidden", "hiding needs cover, so give it a place of its own")
        elif entry.member.state.hidden:
            for x, y in _starting_squares(scenario, entry, arena.squares[who] if arena else None):
                if not any(west <= x <= east and south <= y <= north for west, south, east, north in covers):
                    problems.add_error(f"{entry.path}.state.hidden", f"hiding needs cover, and [{x}, {y}] has none")


def _validate_order(
    scenario: Scenario, combatants: list[RosterEntry], fighting: list[bool], problems: Problems
) -> None:
    progress, index = scenario.progress, roster.combatant_index(combatants)
    order = [problems.attempt(f"progress.order[{n}]", index.find, name) for n, name in enumerate(progress.order[:])]
    for place, who in enumerate(order):
        if who is not None and who in order[:place]:
            problems.add_error(f"progress.order[{place}]", f"{quote(combatants[who].label)} is in the order twice")
    missing = [entry.label for who, entry in enumerate(combatants) if who not in order and fighting[who]]
    if order and missing and None not in order:
        names = quote(missing[0]) + (f" and {len(missing) - 1} more" if len(missing) > 1 else "")
        problems.add_error("progress.order", f"everyone standing or yet to join needs a place, and {names} has none")
    if progress.HasField("next"):
        who = problems.attempt("progress.next", index.find, progress.next)
        if who is not None and not fighting[who]:
            member = combatants[who].member
            why = "an object" if defaults.is_object(member) else "out of the fight" if member.state.left else "down"
            problems.add_error("progress.next", f"{quote(combatants[who].label)} is {why}, and cannot be next")
        elif who is not None and defaults.is_absent(combatants[who].member, scenario):
            problems.add_error("progress.next", f"{quote(combatants[who].label)} is absent, and cannot be next")


def _validate_field(scenario: Scenario, combatants: list[RosterEntry], problems: Problems) -> None:
    low, high = scenario.progress.field.min, scenario.progress.field.max
    placed = [entry for entry in combatants if not stands_where_summoned(entry.member)]
    places = [(entry.label, x, y) for entry in placed for x, y in _starting_squares(scenario, entry)]
    for side in scenario.sides:
        tasks = [(n, task) for n, task in enumerate(side.objectives) if not task.rounds]
        places += [(defaults.objective_name(task, n), task.at.x, task.at.y) for n, task in tasks]
    for label, x, y in places:
        if not (low.x <= x <= high.x and low.y <= y <= high.y):
            problems.add_error("progress.field", f"{quote(label)} stands outside the field, at [{x}, {y}]")


def _starting_squares(
    scenario: Scenario, entry: RosterEntry, in_arena: tuple[int | None, int] | None = None
) -> list[tuple[int, int]]:
    """Its starting square at the minimum distance and at the maximum."""
    x, y = in_arena or ((entry.member.at.x, entry.member.at.y) if entry.member.HasField("at") else (None, entry.row))
    return [(entry.side * gap, y) for gap in defaults.distance(scenario)] if x is None else [(x, y)]
