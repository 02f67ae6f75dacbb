"""A program that works today works with every later version."""

import pytest

from tools import surface


def test_nothing_that_was_public_has_gone_or_changed():
    recorded = surface.recorded_surface()
    assert "seed=" in recorded["fracas_sim.estimate"]
    assert list(surface.find_breaking_changes(recorded, surface.current_surface())) == []


def test_nothing_has_become_public_by_accident():
    assert surface.format_page(surface.current_surface()) == surface.PAGE.read_text(), (
        "if that is intended, run `make surface`"
    )


@pytest.mark.parametrize(
    ("now", "is_break"),
    [
        ("a b= * c=", False),
        ("a= b= d= * e= c=", False),
        ("a b= c=", False),
        ("a b * c=", True),
        ("b= a * c=", True),
        ("a * b= c=", True),
        ("a b=", True),
        ("a b= * c= e", True),
    ],
)
def test_what_counts_as_a_break(now, is_break):
    assert (
        bool(list(surface.find_breaking_changes({"f": ["a", "b=", "*", "c="]}, {"": {"f": now.split()}}))) == is_break
    )
