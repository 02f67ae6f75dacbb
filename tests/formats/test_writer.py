"""Whatever a message can hold, its file reads back the same."""

import pytest
from google.protobuf.descriptor import FieldDescriptor
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.errors import Problems
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.writer import write_scenario

AWKWARD = [
    "",
    " ",
    "No",
    "null",
    "~",
    "007",
    "1d6!",
    "[red]",
    "a: b",
    "two\nlines",
    "Zoë\u00a0",
    "\x1b",
    "<<",
    "x " * 90,
]
SCALARS = {
    FieldDescriptor.TYPE_STRING: AWKWARD,
    FieldDescriptor.TYPE_INT32: [0, 1, -3, 100_000],
    FieldDescriptor.TYPE_BOOL: [False, True],
    FieldDescriptor.TYPE_DOUBLE: [0.5, 2],
}


def random_fields(message, rng, share):
    """Random values for about this share of a message's fields."""

    def value(field):
        if field.message_type:
            return random_fields(field.message_type, rng, share)
        return rng.choice(field.enum_type.values[1:]).number if field.enum_type else rng.choice(SCALARS[field.type])

    return {f.name: [value(f)] if f.is_repeated else value(f) for f in message.fields if rng.random() < share}


@pytest.mark.parametrize("kind", [Scenario, Bestiary])
@settings(max_examples=15)
@given(st.randoms(use_true_random=True), st.sampled_from([0.3, 0.6, 1]))
def test_a_written_message_reads_back(kind, rng, share):
    message, problems = kind(**random_fields(kind.DESCRIPTOR, rng, share)), Problems()
    assert read_message(write_scenario(message), kind, "", problems) == message
    problems.raise_errors()
