"""The format of answers.json: for each case, each metric as [mean, standard deviation of one fight] on a line."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from tools.exact.errors import UnsupportedCase
from tools.exact.metrics import Answer


def format_answers(answers: Mapping[str, Mapping[str, Sequence[float]]]) -> str:
    cases = []
    for name, answer in answers.items():
        lines = ",\n".join(f"  {json.dumps(path)}: {json.dumps(metric)}" for path, metric in answer.items())
        cases.append(f" {json.dumps(name)}: {{\n{lines}\n }}")
    return "{\n" + ",\n".join(cases) + "\n}\n"


def store(file: Path, name: str, answer: Answer) -> None:
    """A case that is already there keeps its place, and a new one goes last."""
    try:
        answers = json.loads(file.read_bytes())
    except ValueError as error:
        raise UnsupportedCase(f"{file} is not valid JSON: {error}") from error
    if not isinstance(answers, dict) or not all(isinstance(stored, dict) for stored in answers.values()):
        raise UnsupportedCase(f"{file} must map the name of each case to its metrics")
    file.write_text(format_answers({**answers, name: answer}), encoding="utf-8")
