"""A tournament: the ratings, and each player against each other."""

from collections.abc import Iterator, Sequence

from fracas.v1.estimate_pb2 import Interval
from fracas.v1.tournament_pb2 import Matchup, SequentialResult, Tournament
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds.notable_fights import describe_notable_fights
from fracas_cli.reports.model import Heading, Heatmap, IntervalPlot, IntervalRow, Note, Part, Report, Table


def tournament_report(result: Tournament) -> Report:
    names = [player.name for player in result.players]
    title = " against ".join(names) if len(names) == 2 else f"A tournament of {len(names)} players"
    return Report(title, [_conclusion(result)], _describe(result), fmt.run_settings(result))


def _conclusion(result: Tournament) -> str:
    first, second = sorted(range(len(result.players)), key=lambda n: -result.players[n].elo.value)[:2]
    score = _scores(result)[first][second] or Interval()
    leader, next_best = result.players[first].name, result.players[second].name
    share = f"{score.value:.1%} of the points ({score.low:.1%} to {score.high:.1%})"
    doubt = "" if score.low > 0.5 else ", which is not a clear lead"
    return f"The highest rated is {leader}, which takes {share} against {next_best}{doubt}."


def _scores(result: Tournament) -> list[list[Interval | None]]:
    scores: list[list[Interval | None]] = [[None for _ in result.players] for _ in result.players]
    for matchup in result.matchups:
        scores[matchup.player][matchup.opponent] = matchup.score
        scores[matchup.opponent][matchup.player] = opponent_score(matchup.score)
    return scores


def _describe(result: Tournament) -> Iterator[Part]:
    names, scores = [player.name for player in result.players], _scores(result)
    pairs, scenarios = fmt.count(result.pairs, "pair"), fmt.count(len(result.scenarios), "scenario")
    yield Note(f"{result.fights:,} fights: {pairs} for every two players, over {scenarios}.")
    if result.HasField("test"):
        yield from _verdict(result.test, names[0], names[1])
    yield from _ratings(result)

    yield Heading("Each row's share of the points against each column")
    cells = [[None if score is None else 100 * score.value for score in row] for row in scores]
    yield Heatmap("Share of the points (%)", "player", "against", names, names, cells)
    yield Table(["", *names], [[name, *map(_format_score, row)] for name, row in zip(names, scores, strict=True)])

    if len(result.scenarios) > 1:
        yield Heading("Each player's share of its points, by scenario")
        rows = [[scenario.name, *_scenario_cells(scenario.matchups, len(names))] for scenario in result.scenarios]
        yield Table(["", *names, "draws", "forfeits"], rows)
    yield from describe_notable_fights(result)


def opponent_score(score: Interval) -> Interval:
    """The opponent's share of the points."""
    return Interval(value=1 - score.value, low=1 - score.high, high=1 - score.low)


def _ratings(result: Tournament) -> Iterator[Part]:
    plot_rows, rows = [], []
    for index, player in sorted(enumerate(result.players), key=lambda item: -item[1].elo.value):
        elo, fights = player.elo, player.outcomes
        counts = fights.wins, fights.draws, fights.losses, fights.forfeits, fights.wins_by_forfeit
        lead = [f"{round(elo.value):+}", f"{round(elo.low):+} to {round(elo.high):+}"] if index else ["0", ""]
        plot_rows.append(IntervalRow(player.name, (elo.value, elo.low, elo.high), lead[0]))
        rows.append([player.name, *lead, *(f"{count:,}" for count in counts)])
    yield IntervalPlot(f"Lead over {result.players[0].name}", "Elo", plot_rows, line_at=0)
    yield Table(["player", "Elo", "interval", "wins", "draws", "losses", "forfeits", "won by forfeit"], rows)


def _verdict(result: SequentialResult, first: str, second: str) -> Iterator[Part]:
    test = result.test
    match result.verdict:
        case SequentialResult.VERDICT_STRONGER:
            answer = f"Yes: its lead is over {test.elo0:g} Elo."
        case SequentialResult.VERDICT_NOT_STRONGER:
            answer = f"No: any lead is under {test.elo1:g} Elo."
        case _:
            answer = "Cannot tell: allow more --pairs, or wider bounds."
    yield Heading(f"Is {second} stronger than {first}? {answer}")
    yield Note(
        f"SPRT of {test.elo0:g} against {test.elo1:g} Elo, alpha {100 * test.alpha:g}%, beta {100 * test.beta:g}%: "
        f"ratio {result.log_likelihood_ratio:.2f}, bounds {result.lower_bound:.2f} and {result.upper_bound:.2f}."
    )


def _format_score(score: Interval | None) -> str:
    return "" if score is None else f"{score.value:.1%} ({100 * score.low:.1f} to {100 * score.high:.1f})"


def _scenario_cells(matchups: Sequence[Matchup], players: int) -> list[str]:
    shares = [0.0] * players
    for matchup in matchups:
        shares[matchup.player] += matchup.score.value / (players - 1)
        shares[matchup.opponent] += (1 - matchup.score.value) / (players - 1)
    draws = sum(matchup.outcomes.draws for matchup in matchups)
    forfeits = sum(matchup.outcomes.forfeits + matchup.outcomes.wins_by_forfeit for matchup in matchups)
    return [*(f"{share:.1%}" for share in shares), f"{draws:,}", f"{forfeits:,}"]
