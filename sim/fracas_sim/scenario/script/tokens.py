"""Splits a script line into tokens, which the parsers consume from left to right."""

import functools
import re
from collections.abc import Iterable

from fracas_sim.errors import ParseError
from fracas_sim.formats import scalars

# A quoted name, an operator or a word. An apostrophe inside a word is part of the word.
_TOKEN = re.compile(r"""["“][^"“”]*["”]|'[^']*'(?!\w)|[<>=!]=|<>|&&|\|\||[<>=!≤≥≠%,\[\]]|[^\s<>=!≤≥≠%,\[\]]+""")
_MAX_PHRASE_WORDS = 4
_fold = functools.lru_cache(1_024)(scalars.fold)


def is_quoted(word: str) -> bool:
    return len(word) > 1 and word[0] in "\"“'" and word[-1] in "\"”'"


@functools.cache
def _phrase_index(phrases: tuple[str, ...]) -> dict[str, str]:
    """Index phrases by their folded forms, spaced and joined, since `in_cover` is `in cover`."""
    whole = {scalars.fold(phrase): phrase for phrase in phrases}
    return whole | {" ".join(map(scalars.fold, phrase.split())): phrase for phrase in phrases}


class Tokens:
    """A token stream. Tokens keep their positions, so a name of several words is returned as it was typed."""

    def __init__(self, text: str) -> None:
        self._text, self._remaining = text, list(_TOKEN.finditer(text))
        self._folded = [_fold(word[0]) for word in self._remaining]

    def __bool__(self) -> bool:
        return bool(self._remaining)

    def peek(self) -> str:
        """The next token, folded, or "" at the end."""
        return self._folded[0] if self._remaining else ""

    def rest(self) -> str:
        """The remaining text, as typed, without consuming it."""
        return self._text[self._remaining[0].start() :] if self._remaining else ""

    def take(self, *phrases: str) -> str:
        """Consume and return the longest of these phrases that comes next, in any spelling, or else ""."""
        known = _phrase_index(phrases)
        for length in range(min(_MAX_PHRASE_WORDS, len(self._folded)), 0, -1):
            if phrase := known.get(" ".join(self._folded[:length])):
                del self._remaining[:length], self._folded[:length]
                return phrase
        return ""

    def choose(self, what: str, phrases: Iterable[str]) -> str:
        """Like `take`, but raises `ParseError` if none of the phrases comes next."""
        choices = list(phrases)
        if found := self.take(*choices):
            return found
        if not self._remaining:
            raise ParseError(f"this is incomplete: expected one of {', '.join(choices)}")
        raise scalars.UnknownName(what, self._remaining[0][0], choices)

    def until(self, *stops: str) -> str:
        """Consume and return the text up to a stop word or the end, including any quotes."""
        taken = []
        while self._remaining and self.peek() not in stops:
            taken.append(self._remaining.pop(0))
            del self._folded[0]
        return self._text[taken[0].start() : taken[-1].end()] if taken else ""

    def name(self, what: str, *stops: str) -> str:
        text = self.until(*stops)
        if not (name := text[1:-1] if is_quoted(text) else text).strip():
            raise ParseError(f"this is incomplete: expected the name of {what}")
        return name
