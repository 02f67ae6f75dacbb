"""A tournament's players, and the standing orders of agents."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import Player
from fracas_sim import limits
from fracas_sim.errors import Problems, invalid_input, join_path
from fracas_sim.formats import scalars
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.source import strict_copy
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.validate.members import validate_tactics
from fracas_sim.scenario.validate.ranges import validate_ranges
from fracas_sim.tournaments.options import collect_errors

_ORDERS = (
    "sacrifice_armour",
    "armour_per_health",
    "sacrifice_shield",
    "sacrifice_weapon",
    "luck",
    "stunt",
    "push_luck",
    "react",
    "plot_points",
)


class PlayerSpec(NamedTuple):
    name: str
    tactics: Tactics  # For an agent, its initial standing orders.
    is_agent: bool
    lines: dict[str, int]  # The line of each field in `tactics_text`.


def read_players(players: Sequence[Player], problems: Problems) -> list[PlayerSpec]:
    """The valid players, with unique names. The errors of the others are added to `problems`."""
    specs: list[PlayerSpec] = []
    for number, player in enumerate(players):
        with collect_errors(f"players[{number}]", problems):
            spec = _read_player(player, Problems(problems.cancel))
            names = (spec.name, *(f"{spec.name} {copy}" for copy in range(2, len(players) + 1)))
            taken = {other.name for other in specs}
            specs.append(spec._replace(name=next(name for name in names if name not in taken)))
    return specs


def read_orders(given: Tactics, rules: HouseRules | None, path: str, problems: Problems) -> Tactics:
    """A validated copy of an agent's standing orders."""
    orders = strict_copy(given, path, problems)
    for field, value in orders.ListFields():
        if field.enum_type is not None and value == 0:
            orders.ClearField(cast(Any, field.name))
        elif field.name not in _ORDERS:
            cause = f"an agent chooses its own actions, so its orders may hold only {', '.join(_ORDERS)}"
            problems.add_error(join_path(path, field.name), cause)
    validate_ranges(orders, path, problems)
    if not problems.has_errors:
        validate_tactics(orders, rules, path, problems)
    return orders


def _read_player(player: Player, problems: Problems) -> PlayerSpec:
    if len(player.name) > limits.NAME_LENGTH:
        problems.add_error("name", f"this is over the limit of {limits.NAME_LENGTH} characters")
    match player.WhichOneof("source"):
        case "agent":
            tactics = read_orders(player.agent.orders, None, "agent.orders", problems)
        case "tactics":
            tactics = strict_copy(player.tactics, "tactics", problems)
        case "tactics_text":
            tactics = read_message(player.tactics_text, Tactics, "tactics", problems)
        case _:
            raise invalid_input("give tactics, a tactics_text or an agent")
    validate_ranges(tactics, "tactics", problems)
    problems.raise_errors()
    is_agent = player.HasField("agent")
    default_name = "agent" if is_agent else scalars.enum_word(Tactics.Style.DESCRIPTOR, defaults.style(tactics))
    return PlayerSpec(player.name.strip() or default_name, tactics, is_agent, problems.lines)
