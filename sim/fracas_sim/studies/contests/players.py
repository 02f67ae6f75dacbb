"""A tournament's players, and the standing orders of agents."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import Player
from fracas_sim import limits
from fracas_sim.scenario import defaults, spelling
from fracas_sim.scenario.bounds import check_bounds, known_copy
from fracas_sim.scenario.check_parts import check_tactics
from fracas_sim.scenario.problems import Problems, join, refusal
from fracas_sim.scenario.reader import read_message
from fracas_sim.studies.contests.options import noting

_ORDERS = (
    "sacrifice_armour",
    "armour_per_health",
    "sacrifice_shield",
    "sacrifice_weapon",
    "luck",
    "stunt",
    "push_luck",
)


class Entrant(NamedTuple):
    name: str
    tactics: Tactics  # An agent's are its first standing orders.
    is_agent: bool
    lines: dict[str, int]  # Of its text's fields.


def read_players(players: Sequence[Player], problems: Problems) -> list[Entrant]:
    """Those that can be read, each with a name of its own."""
    entrants: list[Entrant] = []
    for number, player in enumerate(players):
        with noting(f"players[{number}]", problems):
            entrant = _read_player(player, Problems(problems.cancel))
            names = (entrant.name, *(f"{entrant.name} {copy}" for copy in range(2, len(players) + 1)))
            taken = {other.name for other in entrants}
            entrants.append(entrant._replace(name=next(name for name in names if name not in taken)))
    return entrants


def read_orders(given: Tactics, rules: HouseRules | None, path: str, problems: Problems) -> Tactics:
    """An agent's standing orders, checked."""
    orders = known_copy(given, path, problems)
    for field, value in orders.ListFields():
        if field.enum_type is not None and value == 0:
            orders.ClearField(cast(Any, field.name))
        elif field.name not in _ORDERS:
            cause = f"an agent chooses its own actions, so its orders may hold only {', '.join(_ORDERS)}"
            problems.fault(join(path, field.name), cause)
    check_bounds(orders, path, problems)
    if not problems.has_faults:
        check_tactics(orders, rules, path, problems)
    return orders


def _read_player(player: Player, problems: Problems) -> Entrant:
    if len(player.name) > limits.NAME_LENGTH:
        problems.fault("name", f"this is over the limit of {limits.NAME_LENGTH} characters")
    match player.WhichOneof("source"):
        case "agent":
            tactics = read_orders(player.agent.orders, None, "agent.orders", problems)
        case "tactics":
            tactics = known_copy(player.tactics, "tactics", problems)
        case "tactics_text":
            tactics = read_message(player.tactics_text, Tactics, "tactics", problems)
        case _:
            raise refusal("give tactics, a tactics_text or an agent")
    check_bounds(tactics, "tactics", problems)
    problems.raise_faults()
    is_agent = player.HasField("agent")
    usual = "agent" if is_agent else spelling.enum_word(Tactics.Style.DESCRIPTOR, defaults.style(tactics))
    return Entrant(player.name.strip() or usual, tactics, is_agent, problems.lines)
