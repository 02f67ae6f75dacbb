import re
from pathlib import Path

LAST = {"c": 14, "a": 7, "f": 12, "d": 10, "p": 10, "s": 8, "g": 7}
RULES = {f"{letter}{number}" for letter, last in LAST.items() for number in range(1, last + 1)} | {"h", "t"}


def test_every_rule_has_a_test_named_for_it():
    text = "".join(file.read_text() for file in Path(__file__).parent.glob("test_*.py"))
    named = re.findall(r"^def test_((?:[a-z][0-9]+_|[ht]_)+)", text, re.MULTILINE)
    assert {rule for names in named for rule in names.split("_") if rule} == RULES
