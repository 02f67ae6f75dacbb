"""A fight as advice sees it: a packed scenario in which the same combatant always acts first."""

from typing import NamedTuple

from fracas.v1.scenario_pb2 import Problem
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import invalid_input, quote
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.enums import Feature, Status
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight, copy_setup
from fracas_sim.planning.games import imagine_lookahead_as_tactical
from fracas_sim.scenario.prepare import Encounter


class Position(NamedTuple):
    encounter: Encounter
    template: Fight
    actor: int
    side: int
    round: int
    square: tuple[int, int]  # The actor's.
    warnings: list[Problem]  # Of what the scenario left to chance, and advice has fixed.


def fix_position(encounter: Encounter, packed: Fight, seed: int, cancel: Cancel) -> Position:
    """Raises `InvalidInput` if nobody gets a turn."""
    template, warnings = copy_setup(packed), list[Problem]()
    setup = template.setup
    setup.features |= Feature.MANOEUVRES
    imagine_lookahead_as_tactical(template)
    if setup.min_distance < setup.max_distance:
        setup.min_distance = setup.max_distance = (setup.min_distance + setup.max_distance) // 2
        warnings.append(
            Problem(field="distance", message=f"this is a range, so the advice is for {setup.min_distance} m")
        )
    first = _play_to_first_turn(template, seed, cancel)
    actor = encounter.combatants[first.turn.actor]
    if _first_actor_varies(template):
        setup.order_count, setup.rolls_initiative = 1, False
        setup.orders[0].places[: setup.count] = first.order[: setup.count]
        cause = f"the turn order is left to chance, so the advice is for one in which {quote(actor.label)} acts first"
        warnings.append(Problem(field="progress.next", message=f"{cause}; say whose turn it is"))
    square = first.positions.x[first.turn.actor], first.positions.y[first.turn.actor]
    return Position(encounter, template, first.turn.actor, actor.side, first.now.round, square, warnings)


def _play_to_first_turn(template: Fight, seed: int, cancel: Cancel) -> Fight:
    fight = copy_setup(template)
    fight.now.seed, fight.now.last_number = seed, 1
    while loader.play(fight) != Status.DONE and not fight.now.over:
        if fight.turn.number > 0:
            return fight
        cancel.check()
        fight.now.budget = 1
    raise invalid_input("the fight ends before anyone has a turn, so there is nothing to advise", "sides")


def _first_actor_varies(template: Fight) -> bool:
    setup, fresh = template.setup, template.fresh
    acts = [
        c.health > 0 and not (c.is_object or s.starts_absent) for c, s in zip(fresh, template.stat_blocks, strict=True)
    ]
    orders = (order.places[: setup.count] for order in setup.orders[: setup.order_count])
    leaders = {next((who for who in order if acts[who]), NONE) for order in orders}
    return setup.next_actor == NONE and (setup.rolls_initiative or leaders == {NONE} or len(leaders) > 1)
