"""Builds and validates the `Arena` of a scenario that has a map or `blocking`."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Door, Map, Scenario
from fracas_sim import limits
from fracas_sim.errors import Problems, quote
from fracas_sim.scenario.maps import door_objects, open_field, start_areas
from fracas_sim.scenario.maps.build_layout import map_layout
from fracas_sim.scenario.maps.footprints import footprints_of
from fracas_sim.scenario.maps.layout import Arena, Layout, Position
from fracas_sim.scenario.maps.placement import Body, Placer, stands_where_summoned
from fracas_sim.scenario.maps.resolve import resolve_map
from fracas_sim.scenario.maps.spaces import MapSpace, Space
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.resolve.initial_state import InitialState
from fracas_sim.scenario.resolve.roster import RosterEntry

_PLACEMENT_INPUTS = ("sides", "distance", "progress.field", "house_rules.blocking", "map")


def build_arena(
    scenario: Scenario, rules: HouseRules, combatants: list[RosterEntry], states: list[InitialState], problems: Problems
) -> Arena | None:
    """None if the scenario needs no arena, or if an error leaves it unknown."""
    if not scenario.HasField("map") and not rules.blocking:
        start_areas.find_start_areas(scenario, None, problems)
        return None
    is_standing = [
        state.health > 0 and not entry.member.state.left and not defaults.is_absent(entry.member, scenario)
        for entry, state in zip(combatants, states, strict=True)
    ]
    if not scenario.HasField("map"):
        return _field_arena(scenario, rules, combatants, is_standing, problems)
    resolved = resolve_map(scenario.map, problems)
    door_objects.validate_locks(scenario.map, rules, problems)
    if resolved is None:
        start_areas.find_start_areas(scenario, None, problems)
        return None
    return _map_arena(scenario, resolved, rules, combatants, is_standing, problems)


def _field_arena(
    scenario: Scenario, rules: HouseRules, combatants: list[RosterEntry], is_standing: list[bool], problems: Problems
) -> Arena | None:
    start_areas.find_start_areas(scenario, None, problems)
    bodies = _bodies(scenario, rules, combatants, is_standing, [], problems)
    if any(map(problems.has_errors_within, _PLACEMENT_INPUTS)):
        return None
    tasks = _validate_tasks(scenario, open_field.available_space(scenario), problems)
    if (placed := open_field.place_on_field(scenario, _to_place(bodies), tasks, problems)) is None:
        return None
    layout, squares = placed
    arena = _arena(None, layout, bodies, squares, [])
    for body in _to_place(bodies):
        if body.is_in_column:
            arena.squares[body.who] = None, body.row
    return arena


def _map_arena(
    scenario: Scenario,
    resolved: Map,
    rules: HouseRules,
    combatants: list[RosterEntry],
    is_standing: list[bool],
    problems: Problems,
) -> Arena | None:
    areas, layout = start_areas.find_start_areas(scenario, resolved, problems), map_layout(resolved, problems.cancel)
    opens_from = door_objects.first_squares(layout)
    objects = door_objects.find_door_objects(scenario.map, resolved, opens_from, combatants, problems)
    for door, who in zip(resolved.doors, objects, strict=True):
        if who is not None and not is_standing[who]:
            door.state = Door.STATE_OPEN
    space, bodies = MapSpace(resolved, layout), _bodies(scenario, rules, combatants, is_standing, objects, problems)
    low, high = defaults.distance(scenario)
    if low < high and (unplaced := next((body for body in _to_place(bodies) if body.is_in_column), None)):
        advice = f"give one number, or give {quote(unplaced.entry.label)} at, or its side a start"
        problems.add_error("distance", f"on a map the distance cannot be a range; {advice}")
    is_placeable = not any(map(problems.has_errors_within, _PLACEMENT_INPUTS))
    _validate_tasks(scenario, space, problems)
    field = scenario.progress.field
    if field.ByteSize() and ((field.min.x, field.min.y), (field.max.x, field.max.y)) != (space.low, space.high):
        problems.add_error("progress.field", f"the field is the map, from [0, 0] to {list(space.high)}; leave this out")
    placer = Placer(scenario, space, rules.blocking, problems)
    if not is_placeable or (squares := placer.place(_to_place(bodies), areas)) is None:
        return None
    squares |= {who: opens_from[door] for door, who in enumerate(objects) if who is not None}
    return _arena(resolved, layout, bodies, squares, objects)


def _to_place(bodies: list[Body]) -> list[Body]:
    return [body for body in bodies if not stands_where_summoned(body.entry.member)]


def _arena(
    resolved: Map | None, layout: Layout, bodies: list[Body], squares: dict[int, Position], objects: list[int | None]
) -> Arena:
    """Whoever has no square yet is given that of the first of its side, until it is summoned."""
    first = {body.entry.side: squares[body.who] for body in reversed(bodies) if body.who in squares}
    squares = {body.who: first[body.entry.side] for body in bodies} | squares
    sizes = [1] * len(squares)
    for body in bodies:
        sizes[body.who] = body.size
    footprints = {size: footprints_of(layout, size) for size in sorted(set(sizes) - {1})}
    return Arena(resolved, layout, footprints, sizes, [squares[who] for who in range(len(squares))], objects)


def _bodies(
    scenario: Scenario,
    rules: HouseRules,
    combatants: list[RosterEntry],
    is_standing: list[bool],
    objects: list[int | None],
    problems: Problems,
) -> list[Body]:
    """Every combatant but the doors' objects."""
    bodies, rows, doors = [], [0] * len(scenario.sides), set(objects)
    for who, entry in enumerate(combatants):
        member, side, size = entry.member, scenario.sides[entry.side], 1
        if rules.blocking and who not in doors and member.size > limits.BLOCKING_SIZE:
            problems.add_error(f"{entry.path}.size", f"with blocking this is over the limit of {limits.BLOCKING_SIZE}")
        elif rules.blocking and who not in doors and member.size > 1:
            size = int(member.size)
        start = (member.start, f"{entry.path}.start") if member.HasField("start") else ("", "")
        if side.HasField("start") and not member.HasField("start") and not member.HasField("at"):
            start = side.start, f"sides[{entry.side}].start"
        if who not in doors:
            bodies.append(Body(who, entry, size, rules.blocking and is_standing[who], rows[entry.side], *start))
        rows[entry.side] += 0 if stands_where_summoned(member) else size
    return bodies


def _validate_tasks(scenario: Scenario, space: Space, problems: Problems) -> list[Position]:
    """Returns their places."""
    places = []
    for k, side in enumerate(scenario.sides):
        for number, task in enumerate(side.objectives):
            path = f"sides[{k}].objectives[{number}]"
            if not task.rounds and not problems.has_errors_within(path):
                places.append((task.at.x, task.at.y))
                if why := space.why_unusable(task.at.x, task.at.y):
                    problems.add_error(f"{path}.at", f"the task is at [{task.at.x}, {task.at.y}], which is {why}")
    return places
