"""A tournament's players."""

from collections.abc import Sequence
from typing import NamedTuple

from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import Player
from fracas_sim import limits
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.formats import scalars
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.source import strict_copy
from fracas_sim.scenario.players import read_orders
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.validate.ranges import validate_ranges
from fracas_sim.tournaments.options import collect_errors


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
