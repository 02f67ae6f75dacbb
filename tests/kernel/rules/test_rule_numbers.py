"""The manual and the tests cover the same rules. A test cites rules at the start of its name, as `test_d6_d7_...`."""

import re

import pytest

from support.helpers import ROOT

PAGES = [
    *(ROOT / f"docs/{name}.md" for name in ("rules", "stat-blocks", "triggers")),
    *(ROOT / "docs/games").glob("*.md"),
]
TESTS = [*(ROOT / "tests/kernel/rules").rglob("test_*.py"), ROOT / "tests/kernel/ai/test_simple_style.py"]
RULE = r"(?:[A-Z][0-9]+|[HT])"  # H and T are single rules, and have no digits.


def find_all(pattern, files):
    matches = [match for file in files for match in re.findall(pattern, file.read_text("utf-8"), re.MULTILINE)]
    assert matches, f"nothing matches {pattern}"
    return matches


@pytest.fixture
def defined():
    """A rule is defined by a table row whose first cell is its number, or by a heading that starts with it."""
    return {*find_all(rf"^\| *({RULE}) *\|", PAGES), *find_all(rf"^#+ ({RULE}) ", PAGES)}


@pytest.fixture
def tested():
    prefixes = find_all(rf"(?i)^def test((?:_{RULE})+)(?=[_(])", TESTS)
    return {rule.upper() for prefix in prefixes for rule in prefix.split("_")[1:]}


def test_every_rule_in_the_manual_has_a_test(defined, tested):
    assert defined - tested == set()


def test_every_rule_that_a_test_cites_is_in_the_manual(defined, tested):
    assert tested - defined == set()


def test_every_rule_that_the_manual_mentions_is_defined(defined):
    """So a rule that is added in running text cannot escape the other two tests."""
    assert set(find_all(r"\b[A-Z][0-9]+\b", PAGES)) - defined == set()
