"""A tournament, for people."""

from collections.abc import Sequence

from fracas.v1.estimate_pb2 import Interval
from fracas.v1.tournament_pb2 import Matchup, SequentialResult, Tournament
from fracas_cli.tables import print_table
from fracas_sim.scenario.problems import plain


def print_tournament(result: Tournament) -> None:
    names = [player.name for player in result.players]
    scenarios = f"{len(result.scenarios)} scenario{'s' * (len(result.scenarios) > 1)}"
    pairs = f"{result.pairs:,} pair{'s' * (result.pairs > 1)}"
    print(f"{result.fights:,} fights: {pairs} for every two players, over {scenarios}.")
    print(f"Seed {result.seed}, engine version {result.engine_version}, {100 * result.confidence:g}% intervals.")
    if result.HasField("test"):
        print()
        _print_verdict(result.test, plain(names[0]), plain(names[1]))
    print()
    rows: list[list[object]] = [["player", "Elo", "interval", "wins", "draws", "losses", "forfeits", "won by forfeit"]]
    for place, player in sorted(enumerate(result.players), key=lambda item: -item[1].elo.value):
        elo, fights = player.elo, player.outcomes
        counts = fights.wins, fights.draws, fights.losses, fights.forfeits, fights.wins_by_forfeit
        lead = [f"{round(elo.value):+}", f"{round(elo.low):+} to {round(elo.high):+}"] if place else ["0", ""]
        rows.append([player.name, *lead, *(f"{count:,}" for count in counts)])
    print_table(rows, right=range(1, 8))

    print("\nEach row's share of the points against each column")
    cells = [["" for _ in names] for _ in names]
    for matchup in result.matchups:
        score = matchup.score
        cells[matchup.player][matchup.opponent] = _share(score)
        cells[matchup.opponent][matchup.player] = _share(
            Interval(value=1 - score.value, low=1 - score.high, high=1 - score.low)
        )
    print_table([["", *names], *([name, *row] for name, row in zip(names, cells, strict=True))], range(1, 17))

    if len(result.scenarios) > 1:
        print("\nEach player's share of its points, by scenario")
        rows = [["", *names, "draws", "forfeits"]]
        rows += [[scenario.name, *_by_player(scenario.matchups, len(names))] for scenario in result.scenarios]
        print_table(rows, right=range(1, len(names) + 3))


def _print_verdict(result: SequentialResult, first: str, second: str) -> None:
    test = result.test
    match result.verdict:
        case SequentialResult.VERDICT_STRONGER:
            answer = f"Yes: its lead is over {test.elo0:g} Elo."
        case SequentialResult.VERDICT_NOT_STRONGER:
            answer = f"No: any lead is under {test.elo1:g} Elo."
        case _:
            answer = "Cannot tell: allow more --pairs, or wider bounds."
    print(f"Is {second} stronger than {first}? {answer}")
    print(
        f"SPRT of {test.elo0:g} against {test.elo1:g} Elo, alpha {100 * test.alpha:g}%, beta {100 * test.beta:g}%: "
        f"ratio {result.log_likelihood_ratio:.2f}, bounds {result.lower_bound:.2f} and {result.upper_bound:.2f}."
    )


def _share(score: Interval) -> str:
    return f"{score.value:.1%} ({100 * score.low:.1f} to {100 * score.high:.1f})"


def _by_player(matchups: Sequence[Matchup], players: int) -> list[str]:
    shares = [0.0] * players
    for matchup in matchups:
        shares[matchup.player] += matchup.score.value / (players - 1)
        shares[matchup.opponent] += (1 - matchup.score.value) / (players - 1)
    draws = sum(matchup.outcomes.draws for matchup in matchups)
    forfeits = sum(matchup.outcomes.forfeits + matchup.outcomes.wins_by_forfeit for matchup in matchups)
    return [*(f"{share:.1%}" for share in shares), f"{draws:,}", f"{forfeits:,}"]
