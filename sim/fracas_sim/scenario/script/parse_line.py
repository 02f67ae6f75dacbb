"""Parses one line of a script: its condition and its action together."""

import functools

from fracas_sim.errors import ParseError, quote
from fracas_sim.kernel.model.script import MAX_LINES, Subject, signature_of
from fracas_sim.scenario.script.parse_do import ParsedAction, parse_do
from fracas_sim.scenario.script.parse_when import ParsedTest, parse_when, reads_attack


@functools.lru_cache(MAX_LINES)  # A line is parsed three times: to validate, to bind and to pack it.
def parse_line(when: str, do: str) -> tuple[list[list[ParsedTest]], ParsedAction]:
    """The result is cached, so do not modify it. Raises `ParseError`."""
    groups, action = parse_when(when), parse_do(do)
    if reads_attack(groups):
        raise ParseError("only an ability's test can read an attack's roll, margin or kind")
    tests_target = any(test.subject == Subject.TARGET for group in groups for test in group)
    if tests_target and not signature_of(action.kind).target:
        raise ParseError(f"{quote(do)} has no target to test; for any enemy or ally, write enemy or ally")
    return groups, action
