"""Plans one scenario for an estimate, a replay, a match or an environment, and measures how much depends on play."""

from collections.abc import Collection, Generator, Sequence
from typing import NamedTuple

from fracas.v1.plan_pb2 import Plan
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.progress import finish, rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel.model.state import Fight, copy_setup
from fracas_sim.planning.games import ScenarioGame
from fracas_sim.planning.planner import Search, find_plans, run_searches, run_timed_search, with_plans
from fracas_sim.planning.search import Phase, Progress, SearchState, max_fights
from fracas_sim.scenario.pack.plans import pack_choices
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.plans.choices import Choice, list_choices, searching_styles
from fracas_sim.scenario.plans.messages import write_plan
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults, roster

RESPONSE_SHARE, MAX_RESPONSE_SHARE = 0.14, 0.2  # Of the effort. A small one gives more, to reach the next figure.
MIN_RESPONSE_EFFORT = 40  # A few generations.


class Planned(NamedTuple):
    """An encounter in which every side that searched has a complete plan."""

    encounter: Encounter
    template: Fight
    effort: int | None  # None if there was nothing to search.
    plans: list[Plan | None]  # For each side.
    responses: dict[int, Progress]  # For a side, the fights of its best response.


def choices_of(encounter: Encounter) -> list[Choice]:
    return list_choices(encounter.scenario, encounter.rules, encounter.combatants)


def planning_fights(scenario: Scenario, effort: int, *, responses: bool = False) -> int:
    """The most that planning can play."""
    total = effort + responses * len(scenario.sides) * 2 * _response_effort(effort)
    return len(searching_styles(scenario)) * max_fights(total)


def _response_effort(effort: int) -> int:
    """A side has this much to improve alone, and as much again to play that plan."""
    return int(min(MAX_RESPONSE_SHARE * effort, max(MIN_RESPONSE_EFFORT, RESPONSE_SHARE * effort)))


def plan_encounter(
    runner: Runner, encounter: Encounter, template: Fight, effort: int, *, responses: bool = False, seconds: float = 0
) -> Generator[float, None, Planned]:
    """Yields the fraction that is done. With `seconds`, it uses only as much of the effort as fits in those."""
    styles = searching_styles(encounter.scenario)
    if not styles:
        return _apply_plans(encounter, template, None, None)
    choices = choices_of(encounter)
    game = ScenarioGame(encounter.scenario.SerializeToString(), (template, choices))
    has_lookahead = any(combatant.orders.style == Tactics.STYLE_LOOKAHEAD for combatant in template.fresh)
    sides = (
        sorted({choice.address.side for choice in choices if choice.searcher})
        if responses and not has_lookahead
        else []
    )
    share = 1 / (1 + len(sides) * 2 * _response_effort(effort) / max(1, effort))
    if seconds:
        first = Search(game, Phase.SELF_PLAY if Tactics.STYLE_ADAPTIVE in styles else Phase.LOOKAHEAD, effort)
        effort = yield from rescaled(run_timed_search(runner, first, seconds * share / len(styles)), 0, share)
    (state,) = yield from rescaled(find_plans(runner, [(game, styles)], effort), share * bool(seconds), share)
    found = yield from rescaled(_find_responses(runner, game, state, sides, effort), share, 1)
    return _apply_plans(encounter, template, state, effort)._replace(responses=found)


def _find_responses(
    runner: Runner, game: ScenarioGame, state: SearchState | None, sides: list[int], effort: int
) -> Generator[float, None, dict[int, Progress]]:
    """A side is left out if the effort allows too few fights to tell."""
    own = _response_effort(effort)
    searches = [Search(game, Phase.RESPONSE, own, state, side) for side in sides]
    improved = yield from rescaled(run_searches(runner, searches), 0, 0.5)
    searches = [Search(game, Phase.MEASURE, own, start) for start in improved]
    measured = yield from rescaled(run_searches(runner, searches), 0.5, 1)
    return {side: end.progress for side, end in zip(sides, measured, strict=True) if end and end.progress.fights}


def plan_lineups(
    lineups: Sequence[tuple[Encounter, Collection[int]]],
    effort: int,
    pool: ThreadPool,
    cancel: Cancel,
    threads: int | None = None,
) -> list[Planned]:
    """Plan each encounter, in which agents play the sides that come with it. They are imagined as `tactical`."""
    imagined = [_with_agents_as_tactical(encounter.scenario, agents) for encounter, agents in lineups]
    games = [(ScenarioGame(scenario.SerializeToString()), searching_styles(scenario)) for scenario in imagined]
    states = finish(find_plans(Runner(ThreadBackend(pool, threads), cancel), games, effort))
    return [
        _apply_plans(encounter, pack(encounter, cancel), state, effort if state else None)
        for (encounter, _agents), state in zip(lineups, states, strict=True)
    ]


def _with_agents_as_tactical(scenario: Scenario, agents: Collection[int]) -> Scenario:
    imagined = Scenario()
    imagined.CopyFrom(scenario)
    for side in (imagined.sides[number] for number in agents):
        for tactics in side.tactics, *(member.tactics for member in side.members if member.HasField("tactics")):
            tactics.CopyFrom(defaults.with_default_orders(tactics))
            tactics.style = Tactics.STYLE_TACTICAL
            tactics.ClearField("script")
            tactics.ClearField("target")
    return imagined


def _apply_plans(encounter: Encounter, template: Fight, state: SearchState | None, effort: int | None) -> Planned:
    """The plans are packed from their messages, just as if the scenario had stated them."""
    if state is not None:
        scenario, template = with_plans(encounter.scenario, state), copy_setup(template)
        encounter = encounter._replace(scenario=scenario, combatants=roster.build_roster(scenario))
    choices = choices_of(encounter)
    if state is not None:
        pack_choices(template, choices)
    return Planned(encounter, template, effort, plans_of(encounter.scenario, choices), {})


def plans_of(scenario: Scenario, choices: list[Choice]) -> list[Plan | None]:
    """For each side of a scenario with nothing left to search: its plan, with those of its members."""
    with_choices = {choice.address.side for choice in choices}
    return [
        write_plan(choices, k) if k in with_choices or side.plan.complete else None
        for k, side in enumerate(scenario.sides)
    ]
