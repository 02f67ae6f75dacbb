"""Chooses the report for a result."""

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Match
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.kinds.advice import advice_report, review_report
from fracas_cli.reports.kinds.estimate import estimate_report
from fracas_cli.reports.kinds.match import match_report
from fracas_cli.reports.kinds.study import study_report
from fracas_cli.reports.kinds.tournament import tournament_report
from fracas_cli.reports.model import Report, Result


def build_report(result: Result, max_rows: int, max_conclusions: int) -> Report:
    match result:
        case Estimate():
            return estimate_report(result, max_rows)
        case StudyResult():
            return study_report(result, max_rows, max_conclusions)
        case Tournament():
            return tournament_report(result)
        case Match():
            return match_report(result)
        case Advice():
            return advice_report(result)
        case Review():
            return review_report(result)
