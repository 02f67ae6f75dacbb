"""Unusual words and dice expressions, and mutations of a file as a tree, as text or as bytes."""

import json
import re
from random import Random
from typing import Any

import yaml

from fracas_sim import limits

_NUMBERS = "0 1 2 -1 +1 007 1.5 1/2 ½ 4² ٣ １２ 1e3 1e999 1e-999 -0 nan inf 1_0 1,000 1M 0x10 50% 200% 5m 2147483648"
_FORMS = "none default all yes no ~ null fight free * *.* ** .. 1..3 3..1 1..0 0..9999 -9..9 [] {} [[]] [~] [0] [a,b]"
_PUNCTUATION = "' \" [ ] { } , : - ? ! & # % @ ` | > << \\ . / --- ... &a *a !!set !x {a} {0} %s <b> =1+1 ``` //"
WORDS = [*_NUMBERS.split(), *_FORMS.split(), *_PUNCTUATION.split(), "", " ", "\t", "\n", "\r", "\0", "\x1b[2J", "\x85"]
WORDS += ["\u2028", "\ufeff", "\u00a0", "\u202e", "İß", "🎲", "{a: b}", "{? [a]: b}", "{path: x}", '"\\ud800"', '"\\0"']
WORDS += ["9" * 30, "9" * 5_000, "1..9 by 0", "at least", "60% to 50%", "x" * limits.NAME_LENGTH, "a.yaml", "a/b"]
_RUNS = (" ", "\t", "\n", "0", "a", "*a", "- ", "[", ",", "1d6+", "a.", "\u00a0", "\ufdfa", " and ", " to ")
_DICE = ("", "0", "1", "2", "6", "12", "100", "101", "1000", "100000", "%", "F")
_OPERATORS = ("+", "+", "+", "-", " + ", " ", "−", "*", "")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252")


def random_word(random: Random) -> str:
    if random.random() < 0.1:  # A long run is what makes a regular expression slow.
        run, size = random.choice(_RUNS), random.choice((30, 150, 470, 470, 1_900, 30_000, 900_000))
        return random.choice(("a", "1", "")) + run * (size // len(run.encode())) + random.choice("x[")
    return random_dice(random) if random.random() < 0.15 else random.choice(WORDS)


def random_dice(random: Random) -> str:
    def term() -> str:
        count, faces = random.choices(_DICE, k=2) if random.random() < 0.5 else random.choices(_DICE[2:7], k=2)
        return count if random.random() < 0.2 else f"{count}d{faces}{'!' * random.choice((0, 0, 0, 1, 1, 2))}"

    return term() + "".join(random.choice(_OPERATORS) + term() for _ in range(random.choice((0, 0, 1, 1, 2, 60))))


def mutate_text(text: str, random: Random) -> str:
    """Change a few words or lines."""
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        pieces = (text.splitlines(keepends=True) if random.random() < 0.3 else re.findall(r"\w+|\W", text)) or [""]
        at, other = random.randrange(len(pieces)), random.choice(pieces)
        choices = "", other, other + pieces[at], random_word(random), random_word(random) + pieces[at]
        pieces[at] = random.choice(choices)
        text = "".join(pieces[: at + 1] if random.random() < 0.03 else pieces)
    return text


def mutate_tree(text: str, random: Random) -> str:
    """Replace a few subtrees. The result is still well-formed YAML or JSON."""
    root = [yaml.load(text, yaml.CBaseLoader)]
    for _ in range(random.choice((1, 1, 2, 3))):
        places = _child_slots(root)
        (owner, key), (other, other_key) = random.choices(places, k=2)
        old, subtree = owner[key], json.loads(json.dumps(other[other_key]))
        shapes: list[Any] = [subtree, [old], [old, subtree], {str(other_key): old}, {"<<": old}, [], {}, None]
        new = random_word(random) if random.random() < 0.4 else random.choice(shapes)
        owner[random.choice((key, key, str(other_key), random_word(random))) if isinstance(owner, dict) else key] = new
    if random.random() < 0.3:
        return json.dumps(root[0], ensure_ascii=random.random() < 0.5)
    return yaml.dump(root[0], Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None, allow_unicode=True)


def mutate_file(text: str, random: Random) -> str:
    return random.choice((mutate_text, mutate_tree))(text, random)


def encode_and_corrupt(text: str, random: Random) -> bytes:
    """Use a random encoding, and perhaps change a few bytes."""
    data = bytearray(text.encode(random.choice(_ENCODINGS), "replace"))
    for _ in range(random.choice((0, 1, 1, 3))):
        at = random.randrange(random.choice((4, len(data) + 1)))
        data[at : at + random.randrange(3)] = random.randbytes(random.randrange(3))
    return bytes(data)


def _child_slots(node: Any) -> list[tuple[Any, Any]]:
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [place for key in keys for place in [(node, key), *_child_slots(node[key])]]
