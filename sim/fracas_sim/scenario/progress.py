"""Checks a fight in progress."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Ground, Member, Scenario
from fracas_sim.scenario import defaults, roster
from fracas_sim.scenario.conditions import Glossary
from fracas_sim.scenario.problems import Problems, Unreadable, quote
from fracas_sim.scenario.roster import Seat
from fracas_sim.scenario.start import Start, start_of


def check_state(
    member: Member, scenario: Scenario, rules: HouseRules, glossary: Glossary, path: str, problems: Problems
) -> Start | None:
    """How it starts, or None if a fault leaves no telling."""
    state, has_wounds = member.state, rules.harm == HouseRules.HARM_STUN_AND_WOUNDS
    if state.bonus_ap > rules.bonus_ap_cap:
        problems.fault(f"{path}.state.bonus_ap", f"this is over the cap of {rules.bonus_ap_cap} bonus AP")
    if has_wounds and state.HasField("wounds") and state.HasField("health_lost"):
        problems.fault(f"{path}.state.health_lost", "this is another spelling of wounds, which is given too")
    if state.HasField("mutation") and not scenario.chaos.mutations:
        problems.fault(f"{path}.state.mutation", "there are mutations only in a chaos zone; give the scenario a chaos")
    elif state.HasField("mutation") and member.traits:
        problems.fault(f"{path}.state.mutation", "objects, robots and vehicles never mutate")
    try:
        start = start_of(member, scenario, rules, glossary)
    except Unreadable as cause:  # Any other cause has been noted where it lies.
        if str(cause).startswith("unknown mutation"):
            problems.fault(f"{path}.state.mutation", str(cause))
        return None
    if start.full_health < 1 and not (state.down or state.dead):
        problems.fault(f"{path}.health", f"its conditions lower this to {start.full_health}, so it cannot fight")
    elif state.health_lost > start.full_health > 0 and not has_wounds:
        problems.fault(f"{path}.state.health_lost", f"this is more than its health, which is {start.full_health}")
    elif state.HasField("down") and not state.down and start.health == 0:
        problems.fault(
            f"{path}.state.down", f"it {'is dead' if state.dead else 'has lost all its health'}, so it is down"
        )
    elif state.left and (start.health == 0 or defaults.is_object(member)):
        problems.fault(f"{path}.state.left", "the downed and objects cannot leave a fight")
    return start


def check_progress(scenario: Scenario, seats: list[Seat], starts: list[Start], problems: Problems) -> None:
    is_out = [defaults.is_object(seat.member) or seat.member.state.left for seat in seats]
    fighting = [start.health > 0 and not out for start, out in zip(starts, is_out, strict=True)]
    if len({seat.side for seat, fights in zip(seats, fighting, strict=True) if fights}) < 2 and not problems.has_faults:
        problems.fault("sides", "the fight is already over: it needs two sides with someone standing")
    _check_holds(seats, fighting, problems)
    _check_hiding(scenario, seats, problems)
    if not scenario.HasField("progress"):
        return
    if scenario.progress.round > defaults.round_limit(scenario):
        problems.fault("progress.round", f"this is past the round limit of {defaults.round_limit(scenario)}")
    _check_stalemate(scenario, problems)
    _check_order(scenario, seats, fighting, problems)
    if scenario.progress.HasField("field"):
        _check_field(scenario, seats, problems)


def _check_stalemate(scenario: Scenario, problems: Problems) -> None:
    rounds_since = (scenario.progress.round or 1) - defaults.last_progress(scenario.progress)
    if rounds_since < 0:
        problems.fault("progress.last_progress", "this is later than the current round")
    elif rounds_since > defaults.STALEMATE_ROUNDS and defaults.is_played_to_a_finish(scenario):
        cause = f"the fight is already a draw, after {defaults.STALEMATE_ROUNDS} rounds with no progress"
        problems.fault("progress.last_progress", cause)


def _check_holds(seats: list[Seat], fighting: list[bool], problems: Problems) -> None:
    held = [who for who, seat in enumerate(seats) if seat.member.state.HasField("held_by")]
    directory = roster.seat_directory(seats) if held else None
    for who in held:
        assert directory is not None
        seat, path = seats[who], f"{seats[who].path}.state.held_by"
        holder = problems.attempt(path, directory.find, seat.member.state.held_by)
        if holder is not None and (seats[holder].side == seat.side or not fighting[holder]):
            problems.fault(path, f"only a standing enemy can hold it, and {quote(seats[holder].label)} is not one")
        elif not fighting[who] or Member.TRAIT_VEHICLE in seat.member.traits:
            problems.fault(path, "the downed, objects and vehicles cannot be held")


def _check_hiding(scenario: Scenario, seats: list[Seat], problems: Problems) -> None:
    covers = [roster.corners(ground) for ground in scenario.ground if ground.kind == Ground.KIND_COVER]
    for seat in seats:
        if seat.member.state.hidden:
            for x, y in _squares(scenario, seat):
                if not any(west <= x <= east and south <= y <= north for west, south, east, north in covers):
                    problems.fault(f"{seat.path}.state.hidden", f"hiding needs cover, and [{x}, {y}] has none")


def _check_order(scenario: Scenario, seats: list[Seat], fighting: list[bool], problems: Problems) -> None:
    progress, directory = scenario.progress, roster.seat_directory(seats)
    order = [problems.attempt(f"progress.order[{n}]", directory.find, name) for n, name in enumerate(progress.order)]
    for place, who in enumerate(order):
        if who is not None and who in order[:place]:
            problems.fault(f"progress.order[{place}]", f"{quote(seats[who].label)} is in the order twice")
    missing = [seat.label for who, seat in enumerate(seats) if who not in order and fighting[who]]
    if order and missing and None not in order:
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        problems.fault("progress.order", f"everyone standing needs a place, and {quote(missing[0])}{others} has none")
    if progress.HasField("next"):
        who = problems.attempt("progress.next", directory.find, progress.next)
        if who is not None and not fighting[who]:
            why = (
                "an object"
                if defaults.is_object(seats[who].member)
                else "out of the fight"
                if seats[who].member.state.left
                else "down"
            )
            problems.fault("progress.next", f"{quote(seats[who].label)} is {why}, and cannot be next")


def _check_field(scenario: Scenario, seats: list[Seat], problems: Problems) -> None:
    low, high = scenario.progress.field.min, scenario.progress.field.max
    places = [(seat.label, x, y) for seat in seats for x, y in _squares(scenario, seat)]
    for side in scenario.sides:
        tasks = [(n, task) for n, task in enumerate(side.objectives) if not task.rounds]
        places += [(defaults.objective_name(task, n), task.at.x, task.at.y) for n, task in tasks]
    for label, x, y in places:
        if not (low.x <= x <= high.x and low.y <= y <= high.y):
            problems.fault("progress.field", f"{quote(label)} stands outside the field, at [{x}, {y}]")


def _squares(scenario: Scenario, seat: Seat) -> list[tuple[int, int]]:
    """Where it starts at the least distance and at the most."""
    if seat.member.HasField("at"):
        return [(seat.member.at.x, seat.member.at.y)]
    return [(seat.side * gap, seat.row) for gap in defaults.distance(scenario)]
