"""Checks a fight in progress."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim.scenario import defaults, roster
from fracas_sim.scenario.problems import Problems, Unreadable, quote
from fracas_sim.scenario.roster import Seat


def check_state(member: Member, rules: HouseRules, path: str, problems: Problems) -> None:
    state, health = member.state, defaults.health(member)
    if state.health_lost > health > 0:
        problems.fault(f"{path}.state.health_lost", f"this is more than its health, which is {health}")
    elif state.HasField("down") and not state.down and state.health_lost == health:
        problems.fault(f"{path}.state.down", "it has lost all its health, so it is down")
    if state.bonus_ap > rules.bonus_ap_cap:
        problems.fault(f"{path}.state.bonus_ap", f"this is over the cap of {rules.bonus_ap_cap} bonus AP")


def check_progress(scenario: Scenario, seats: list[Seat], problems: Problems) -> None:
    standing = {seat.side for seat in seats if defaults.health_left(seat.member) > 0}
    if len(standing) < 2 and not problems.has_faults:
        problems.fault("sides", "the fight is already over: it needs two sides with someone standing")
    if not scenario.HasField("progress"):
        return
    if scenario.progress.round > defaults.round_limit(scenario):
        problems.fault("progress.round", f"this is past the round limit of {defaults.round_limit(scenario)}")
    _check_order(scenario, seats, problems)
    if scenario.progress.HasField("field"):
        _check_field(scenario, seats, problems)


def _check_order(scenario: Scenario, seats: list[Seat], problems: Problems) -> None:
    progress, directory = scenario.progress, roster.seat_directory(seats)

    def find(name: str, path: str) -> int | None:
        try:
            return directory.find(name)
        except Unreadable as cause:
            problems.fault(path, str(cause))
            return None

    order = [find(name, f"progress.order[{place}]") for place, name in enumerate(progress.order)]
    for place, who in enumerate(order):
        if who is not None and who in order[:place]:
            problems.fault(f"progress.order[{place}]", f"{quote(seats[who].label)} is in the order twice")
    missing = [seat.label for who, seat in enumerate(seats) if who not in order and defaults.health_left(seat.member)]
    if order and missing and None not in order:
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        problems.fault("progress.order", f"everyone standing needs a place, and {quote(missing[0])}{others} has none")
    if progress.HasField("next"):
        who = find(progress.next, "progress.next")
        if who is not None and defaults.health_left(seats[who].member) == 0:
            problems.fault("progress.next", f"{quote(seats[who].label)} is down, and cannot be next")


def _check_field(scenario: Scenario, seats: list[Seat], problems: Problems) -> None:
    low, high = scenario.progress.field.min, scenario.progress.field.max
    for seat in seats:
        for gap in defaults.distance(scenario):
            at = seat.member.at
            x, y = (at.x, at.y) if seat.member.HasField("at") else (seat.side * gap, seat.row)
            if not (low.x <= x <= high.x and low.y <= y <= high.y):
                problems.fault("progress.field", f"{quote(seat.label)} stands outside the field, at [{x}, {y}]")
