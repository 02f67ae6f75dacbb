"""Builds a study's request, and reads the files that it names."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypedDict, cast

from fracas.v1.changes_pb2 import Change
from fracas.v1.day_replay_pb2 import ReplayDayRequest
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim import limits
from fracas_sim.errors import InvalidInput, Problems, quote
from fracas_sim.formats.reader import read_message
from fracas_sim.request_builders.estimate import Bestiaries, read_text, validate_integer, validate_options
from fracas_sim.request_builders.map_files import include_maps, named_path, read_with_maps
from fracas_sim.studies.scenario_refs import scenario_refs

StudySource = Study | StudyRequest | str | os.PathLike[str]
"""A study: the message, a whole request, the text of a file, or the path of one. A `str` is never taken for a path."""


class StudyOptions(TypedDict, total=False):
    """The fields of `StudyRequest`."""

    fights: int | None
    seed: int | None
    threads: int | None
    effort: int | None
    engine_version: int | None
    bestiaries: Bestiaries
    falls: bool | None


class DayReplayOptions(StudyOptions, total=False):
    """With the changes that make a variant: values by path, or the `set` and `add` of `NotableDays`."""

    set: Mapping[str, object] | Iterable[Change] | None
    add: Mapping[str, object] | Iterable[Change] | None


def study_request(study: StudySource, options: StudyOptions) -> StudyRequest:
    """Only a study that is given as a path may name other files, so untrusted text opens none."""
    request = StudyRequest(**validate_options(options, StudyOptions, max_fights=limits.STUDY_FIGHTS))
    if isinstance(study, StudyRequest):
        given, request = request, StudyRequest()
        request.CopyFrom(study)
        request.MergeFrom(given)
    elif isinstance(study, Study):
        request.study.CopyFrom(study)
    elif isinstance(study, os.PathLike):
        request.study_text = read_with_maps(study, Study)
        add_files(request, Path(study).parent)
    else:
        request.study_text = read_text(study, "a study is a Study")
    return request


def add_files(request: StudyRequest, folder: Path) -> None:
    """Read the files that the study's text names, from that folder, and the maps that those files name."""
    problems, errors = Problems(), list[Problem]()
    for path, ref in scenario_refs(read_message(request.study_text, Study, "", problems)):
        if ref.HasField("file") and ref.file not in request.files and len(request.files) <= limits.STUDY_FILES:
            file = named_path(folder, ref.file)
            try:
                content = read_text(file, "")
            except InvalidInput as error:
                cause = f"{quote(str(file))}: {error.problems[0].message}"
                errors.append(Problem(field=path, line=problems.line_of(path), message=cause))
                continue
            try:
                request.files[ref.file] = include_maps(content, Scenario, file.parent)
            except InvalidInput as error:
                request.files[ref.file], part = content, f'files["{ref.file}"]'
                errors += [
                    Problem(field=f"{part}.{p.field}".rstrip("."), line=p.line, message=p.message)
                    for p in error.problems
                ]
    if errors:
        raise InvalidInput([*problems.invalid_input().problems, *errors])


def day_replay_request(study: StudySource, day: int, options: DayReplayOptions) -> ReplayDayRequest:
    others = cast(StudyOptions, {name: value for name, value in options.items() if name not in ("set", "add")})
    request = ReplayDayRequest(study=study_request(study, others), day=validate_integer("day", day))
    for changes, given in (request.set, options.get("set")), (request.add, options.get("add")):
        if isinstance(given, Mapping):
            given = [Change(path=path, value=v if isinstance(v, str) else json.dumps(v)) for path, v in given.items()]
        changes.extend(given or ())
    return request
