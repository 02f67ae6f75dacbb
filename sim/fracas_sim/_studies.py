"""From a study and Python's keyword arguments to its request, for the library and the client alike."""

import os
from pathlib import Path
from typing import TypedDict

from fracas.v1.scenario_pb2 import Problem
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim import _requests, limits
from fracas_sim._requests import Bestiaries
from fracas_sim.scenario.problems import InvalidInput, Problems, quote
from fracas_sim.scenario.reader import read_message
from fracas_sim.scenario.refs import scenario_refs

StudySource = Study | StudyRequest | str | os.PathLike[str]
"""A study: the message, a whole request, the text of a file, or the path of one. A `str` is never taken for a path."""


class StudyOptions(TypedDict, total=False):
    """The fields of `StudyRequest`."""

    fights: int | None
    seed: int | None
    threads: int | None
    engine_version: int | None
    bestiaries: Bestiaries


def study_request(study: StudySource, options: StudyOptions) -> StudyRequest:
    """Only a study that is given as a path may name other files, so text from a stranger opens none."""
    request = StudyRequest(**_requests.checked(options, StudyOptions, most_fights=limits.STUDY_FIGHTS))
    if isinstance(study, StudyRequest):
        given, request = request, StudyRequest()
        request.CopyFrom(study)
        request.MergeFrom(given)
    elif isinstance(study, Study):
        request.study.CopyFrom(study)
    else:
        request.study_text = _requests.text_of(study, "a study is a Study")
        if isinstance(study, os.PathLike):
            add_files(request, Path(study).parent)
    return request


def add_files(request: StudyRequest, folder: Path) -> None:
    """Read the files that the study's text names, from that folder."""
    problems, faults = Problems(), list[Problem]()
    for path, ref in scenario_refs(read_message(request.study_text, Study, "", problems)):
        if ref.HasField("file") and ref.file not in request.files and len(request.files) <= limits.STUDY_FILES:
            file = folder / os.path.expanduser(ref.file.replace("\\", "/").replace("\0", ""))  # noqa: PTH111
            try:
                content = _requests.text_of(file, "")
                request.files[ref.file] = content
            except InvalidInput as refused:
                cause = f"{quote(str(file))}: {refused.problems[0].message}"
                faults.append(Problem(field=path, line=problems.line_of(path), message=cause))
    if faults:
        raise InvalidInput([*problems.refusal().problems, *faults])
