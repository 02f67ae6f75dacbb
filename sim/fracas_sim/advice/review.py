"""Reviews one side's decisions in a fight: screens them all briefly, and measures the worst again on fresh fights."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from fracas.v1.advice_pb2 import Mistake, Review
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ReviewFightRequest, ReviewFightResponse
from fracas_sim import limits, rulesets
from fracas_sim.advice.comparison import Comparison
from fracas_sim.advice.descriptions import OptionWriter
from fracas_sim.advice.option_finder import OptionFinder
from fracas_sim.advice.options import END_TURN, Step
from fracas_sim.advice.position import fix_position
from fracas_sim.advice.rollouts import Rollouts
from fracas_sim.advice.search import OptionSearch
from fracas_sim.advice.summaries import summarise_review
from fracas_sim.advice.turn_runner import TurnRunner
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.model.action_kinds import NO_ACTION, SIGNATURES, ActionKind
from fracas_sim.kernel.model.ai_state import StoredAction
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.replays.export import each_step
from fracas_sim.replays.playback import Playback, open_playback
from fracas_sim.request_options import DEFAULT_CONFIDENCE, check_threads, validate_confidence
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.pack.names import Names
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.pack.unpack import unpack_scenario
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.scenario.resolve import defaults, roster
from fracas_sim.statistics import bonferroni

DEFAULT_MISTAKES, DEFAULT_PRECISION, MIN_PRECISION = 3, 0.02, 0.005
MAX_DECISIONS: Final = 500
SCREENING_SEARCH_FIGHTS: Final = 2_000  # For the other options at a decision. Those of the action played get a quarter.
SCREENING_FIGHTS: Final = 500  # For the best of each.
SEARCH_FIGHTS: Final = 16_000
SPARE_CANDIDATES: Final = 3  # Measured again besides as many as can be listed, since screening is rough.

_ALL_TURNS = 2**31 - 1


class _Decision(NamedTuple):
    round: int
    turn: int
    after_actions: int
    scenario: Scenario  # The position, as a player knows it, with the plans that the fight was played by.
    played: Step = END_TURN


class _Settings(NamedTuple):
    mistakes: int
    precision: float
    confidence: float
    threads: int


def review_fight(
    request: ReviewFightRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> ReviewFightResponse:
    settings, whole = _read_settings(request, cancel), open_playback(request.replay, pool, cancel, chain)
    whole.skip_to_turn(_ALL_TURNS)
    scenario, side = whole.encounter.scenario, _choose_side(request, whole)
    winner = whole.fight.now.winner if whole.forfeited_by is None else NONE
    review = Review(
        name=scenario.name,
        rules=rulesets.ruleset_of(scenario),
        side=defaults.side_name(scenario.sides[side], side),
        winner=None if winner == NONE else defaults.side_name(scenario.sides[winner], winner),
        forfeited=whole.forfeited_by == side,
        combatants=Names(whole.encounter).combatants,
        fight=whole.number,
        seed=whole.seed,
        engine_version=ENGINE_VERSION,
        confidence=settings.confidence,
        warnings=whole.encounter.warnings,
    )
    evaluator, candidates = _DecisionEvaluator(settings, whole.seed, pool, cancel), list[tuple[float, _Decision]]()
    for decision in _decisions(open_playback(request.replay, pool, cancel, chain), side):
        if review.decisions == MAX_DECISIONS:
            cause = f"only the first {MAX_DECISIONS} decisions were examined, up to round {decision.round}"
            review.warnings.add(message=cause)
            break
        review.decisions += 1
        if (cost := evaluator.screen(decision)) > 0:
            candidates = sorted([*candidates, (cost, decision)], key=lambda each: -each[0])
            del candidates[settings.mistakes + SPARE_CANDIDATES :]
    measured = (evaluator.measure(decision, len(candidates)) for _cost, decision in candidates)
    mistakes = [mistake for mistake in measured if mistake and mistake.cost.low > 0]
    review.mistakes.extend(sorted(mistakes, key=lambda mistake: -mistake.cost.value)[: settings.mistakes])
    review.summary = summarise_review(review)
    return ReviewFightResponse(review=review)


def _read_settings(request: ReviewFightRequest, cancel: Cancel) -> _Settings:
    problems = Problems(cancel)
    mistakes = request.max_mistakes if request.HasField("max_mistakes") else DEFAULT_MISTAKES
    if not 1 <= mistakes <= limits.REVIEW_MISTAKES:
        problems.add_error("max_mistakes", f"this must be from 1 to the limit of {limits.REVIEW_MISTAKES}")
    precision = request.precision if request.HasField("precision") else DEFAULT_PRECISION
    if not MIN_PRECISION <= precision <= 0.5:
        problems.add_error("precision", f"this must be from {MIN_PRECISION} (half a point) to 0.5 (50 points)")
    confidence = request.confidence if request.HasField("confidence") else DEFAULT_CONFIDENCE
    validate_confidence(confidence, problems)
    check_threads(request, problems)
    problems.raise_errors()
    return _Settings(mistakes, precision, confidence, request.threads or limits.THREADS)


def _choose_side(request: ReviewFightRequest, finished: Playback) -> int:
    if request.side:
        problems = Problems()
        side = problems.attempt("side", roster.side_index(finished.encounter.scenario).find, request.side)
        problems.raise_errors()
        return side or 0
    if len(finished.agent_sides) == 1:
        return min(finished.agent_sides)
    return int(finished.fight.now.winner == 0) if finished.forfeited_by is None else finished.forfeited_by


def _decisions(playback: Playback, side: int) -> Iterator[_Decision]:
    fight, pending = playback.fight, None
    for taken in each_step(playback):
        if pending:
            yield from _with_action(pending, fight.last_action)
        pending = None
        if taken is not None and fight.combatants[fight.turn.actor].side == side:
            scenario = unpack_scenario(playback.planned.encounter, fight, mid_turn=True, hides_luck=True)
            pending = _Decision(fight.now.round, fight.turn.number, taken, scenario)
    if pending:
        yield from _with_action(pending, fight.last_action)


def _with_action(decision: _Decision, action: StoredAction) -> Iterator[_Decision]:
    """A move is to the square where it was to end, whatever then stopped it. A forfeit took no action."""
    if action.kind == ActionKind.MOVE:
        yield decision._replace(played=Step(action.kind, x=action.x, y=action.y))
    elif action.kind > NO_ACTION:
        yield decision._replace(played=Step(action.kind, action.target, action.slot))


class _DecisionEvaluator:
    """Compares the best option that begins with the action played against the best that does not."""

    def __init__(self, settings: _Settings, seed: int, pool: ThreadPool, cancel: Cancel) -> None:
        self._settings, self._seed, self._pool, self._cancel = settings, seed, pool, cancel

    def screen(self, decision: _Decision) -> float:
        """Roughly the chance that the decision gave up, with other dice than `measure` uses."""
        if not (found := self._search(decision, self._seed ^ 1, SCREENING_SEARCH_FIGHTS, DEFAULT_CONFIDENCE)):
            return 0.0
        found[0].play_to(SCREENING_FIGHTS)
        return found[0].gap(0, 1).value

    def measure(self, decision: _Decision, claims: int) -> Mistake | None:
        confidence = bonferroni(self._settings.confidence, claims)
        if not (found := self._search(decision, self._seed, SEARCH_FIGHTS, confidence)):
            return None
        comparison, writer = found
        comparison.play_to_precision(self._settings.precision, of_wins=False)
        better, played = map(writer.write, comparison.options)
        better.win.CopyFrom(comparison.win(0))
        played.win.CopyFrom(comparison.win(1))
        played.gap.CopyFrom(comparison.gap(0, 1))
        played.is_worse = played.gap.low > 0
        return Mistake(
            round=decision.round,
            turn=decision.turn,
            after_actions=decision.after_actions,
            actor=writer.actor,
            description=writer.write((decision.played,), is_whole_turn=False).description,
            played=played,
            better=better,
            cost=played.gap,
        )

    def _search(
        self, decision: _Decision, seed: int, fights: int, confidence: float
    ) -> tuple[Comparison, OptionWriter] | None:
        """None if there was nothing else to do, or if a style tried a move that it could not make."""
        cancel, played = self._cancel, (decision.played,)
        encounter = validate_resolved(decision.scenario, cancel, warns=False)
        position = fix_position(encounter, pack(encounter, cancel), seed, cancel)
        may_leave = SIGNATURES[ActionKind(decision.played.kind)].leaves_fight
        runner = TurnRunner(position, seed, cancel, may_leave=may_leave)
        runner.start(())
        runner.take(decision.played)
        if runner.batch.slots["rejected"][0]:
            return None
        finder, rollouts = OptionFinder(runner), Rollouts(position, seed, self._pool, self._settings.threads, cancel)
        found = finder.starting_with(())
        if not (others := [option for option in found if option[:1] != played]):
            return None
        own = [option for option in found if option[:1] == played] + finder.starting_with(played, 1)
        own = list(dict.fromkeys([*own, played] if decision.played != END_TURN else [played]))
        best_own = OptionSearch(finder, rollouts).rank(own, fights // 4, 1, fixed=1)[0]
        best_other = OptionSearch(finder, rollouts).rank(others, fights, 1)[0]
        return Comparison(rollouts, [best_other, best_own], confidence), OptionWriter(runner)
