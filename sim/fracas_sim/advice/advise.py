"""Answers a request for advice: plans, searches the options, and ranks the best of them on fresh fights."""

import time
from typing import Final

from fracas.v1.advice_pb2 import Advice
from fracas.v1.simulator_pb2 import AdviseRequest, AdviseResponse
from fracas_sim import limits, rulesets
from fracas_sim.advice.comparison import Comparison
from fracas_sim.advice.descriptions import OptionWriter
from fracas_sim.advice.option_finder import OptionFinder
from fracas_sim.advice.options import END_TURN
from fracas_sim.advice.position import fix_position
from fracas_sim.advice.rollouts import Rollouts
from fracas_sim.advice.search import OptionSearch, select_varied
from fracas_sim.advice.summaries import summarise_advice
from fracas_sim.advice.turn_runner import TurnRunner
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, quote
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.progress import finish
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.compiler import loader
from fracas_sim.planning.encounters import plan_encounter, planning_fights
from fracas_sim.planning.sentences import describe_plan
from fracas_sim.request_options import read_size_options
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.cache import prepare_and_pack
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.scenario.resolve import defaults
from fracas_sim.statistics import bonferroni, fights_for

DEFAULT_PRECISION: Final = 0.02
DEFAULT_OPTIONS: Final = 8
SEARCH_FIGHTS: Final = 5  # The search plays this many times the fights that each listed option can need.
PLANNING_SHARE, PILOT_SHARE, SEARCH_SHARE = 0.35, 0.04, 0.3  # Of a time budget, or of what is left of it.
MAX_FINDING_SHARE, MAX_SEARCH_SHARE = 0.3, 0.55  # Of what is left. Each is cut short after that.

_GAP_FIGHTS = 4  # A gap can vary four times as much as a chance.


class Advisor:
    """A validated request. The constructor raises `InvalidInput`, and plays nothing."""

    def __init__(self, request: AdviseRequest, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES) -> None:
        problems, self._cancel, self._began = Problems(cancel), cancel, time.monotonic()
        self.options = options = read_size_options(request, problems, DEFAULT_PRECISION)
        self._count = request.max_options if request.HasField("max_options") else DEFAULT_OPTIONS
        if not 2 <= self._count <= limits.ADVICE_OPTIONS:
            problems.add_error("max_options", f"this must be from 2 to the limit of {limits.ADVICE_OPTIONS}")
        self._fights = options.max_fights
        if options.precision and not problems.has_errors:
            self._fights = fights_for(options.precision, bonferroni(options.confidence, self._count))
        most = 0 if options.seconds else self._fights * self._count * (_GAP_FIGHTS if options.precision else 1)
        if most > limits.FIGHTS and not problems.has_errors:
            cause = (
                f"for {self._count} options this could need more than the limit of {limits.FIGHTS:,} fights in a call"
            )
            problems.add_error("precision" if options.precision else "fights", cause)
        self._encounter, self._template, _is_shared = prepare_and_pack(request, problems, chain)

    @property
    def total_fights(self) -> int:
        """About how many it will play, planning included, or 0 with a time budget."""
        own = self._fights * (self._count + SEARCH_FIGHTS)
        return 0 if self.options.seconds else own + planning_fights(self._encounter.scenario, self.options.effort)

    def run(self, pool: ThreadPool) -> AdviseResponse:
        options, cancel, loading = self.options, self._cancel, time.monotonic()
        loader.load()
        deadline = self._began + (time.monotonic() - loading) + options.seconds  # Compiling does not count.
        runner, seconds = Runner(ThreadBackend(pool, options.threads), cancel), PLANNING_SHARE * options.seconds
        planned = finish(plan_encounter(runner, self._encounter, self._template, options.effort, seconds=seconds))
        position = fix_position(planned.encounter, planned.template, options.seed, cancel)
        turns = TurnRunner(position, options.seed, cancel)
        finder, rollouts = OptionFinder(turns), Rollouts(position, options.seed, pool, options.threads, cancel)
        if options.seconds:
            finder.deadline = _after_share(MAX_FINDING_SHARE, deadline)
        found, search, budget = finder.starting_with(()), OptionSearch(finder, rollouts), SEARCH_FIGHTS * self._fights
        if options.seconds:
            budget, finder.deadline = _affordable_fights(rollouts, deadline), _after_share(MAX_SEARCH_SHARE, deadline)
        listed = select_varied(search.distinct(search.rank(found, budget, self._count)), self._count)
        comparison = Comparison(rollouts, listed, bonferroni(options.confidence, len(listed)))
        if options.seconds:
            comparison.play_until(deadline, limits.FIGHTS // len(listed))
        elif options.precision:
            comparison.play_to_precision(options.precision)
        else:
            comparison.play_to(self._fights)
        writer, scenario, plan = (
            OptionWriter(turns),
            position.encounter.scenario,
            planned.plans[position.side],
        )
        advice = Advice(
            name=scenario.name,
            rules=rulesets.ruleset_of(scenario),
            actor=writer.actor,
            side=defaults.side_name(scenario.sides[position.side], position.side),
            round=position.round,
            combatants=writer.names.combatants,
            considered=max(search.considered, len(listed)),
            fights=comparison.fights,
            seed=options.seed,
            engine_version=ENGINE_VERSION,
            confidence=options.confidence,
            effort=planned.effort,
            warnings=[*self._encounter.warnings, *position.warnings],
            plan_summary=describe_plan(plan) if plan else "",
        )
        if not found:
            cause = f"{quote(advice.actor.label)} has nothing to decide, since the rules take or dictate its turn"
            advice.warnings.add(field="progress.next", message=cause)
        if turns.may_lose_turn:
            cause = f"the chances count that {quote(advice.actor.label)} can lose this turn as it starts"
            advice.warnings.add(field="progress.next", message=f"{cause}; if it has not, give progress a turn: {{}}")
        for number in (ranking := comparison.ranking()):
            option = writer.write(listed[number])
            option.win.CopyFrom(comparison.win(number))
            option.gap.CopyFrom(comparison.gap(ranking[0], number))
            option.is_worse = option.gap.low > 0
            advice.options.append(option)
        advice.summary = summarise_advice(advice)
        return AdviseResponse(advice=advice)


def _affordable_fights(rollouts: Rollouts, deadline: float) -> int:
    """For the search, by the speed of a pilot."""
    if time.monotonic() >= deadline:
        return 0
    Comparison(rollouts, [(END_TURN,)], 0.5).play_until(_after_share(PILOT_SHARE, deadline), limits.FIGHTS)
    return min(limits.FIGHTS, int(SEARCH_SHARE * rollouts.fights_per_second * (deadline - time.monotonic())))


def _after_share(share: float, deadline: float) -> float:
    """The moment when that share of the time that is left has passed."""
    now = time.monotonic()
    return now + share * (deadline - now)
