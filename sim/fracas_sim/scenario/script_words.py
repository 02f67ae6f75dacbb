"""The words of a script's line, read from left to right."""

import functools
import re
from collections.abc import Iterable

from fracas_sim.scenario import spelling
from fracas_sim.scenario.problems import Unreadable

# A name in quotes, a sign, or a word. An apostrophe inside a word is a part of it.
_WORD = re.compile(r"""["“][^"“”]*["”]|'[^']*'(?!\w)|[<>=!]=|<>|&&|\|\||[<>=!≤≥≠%,\[\]]|[^\s<>=!≤≥≠%,\[\]]+""")
_fold = functools.lru_cache(1_024)(spelling.fold)


def is_quoted(word: str) -> bool:
    return len(word) > 1 and word[0] in "\"“'" and word[-1] in "\"”'"


@functools.cache
def _spellings(phrases: tuple[str, ...]) -> dict[str, str]:
    """Our phrases of one or two words, each folded as two words and as one, since `in_cover` is `in cover`."""
    whole = {spelling.fold(phrase): phrase for phrase in phrases}
    return whole | {" ".join(map(spelling.fold, phrase.split())): phrase for phrase in phrases}


class Words:
    """Each keeps its place in the text, so that a name of several words comes back as it was typed."""

    def __init__(self, text: str) -> None:
        self._text, self._left = text, list(_WORD.finditer(text))
        self._folded = [_fold(word[0]) for word in self._left]

    def __bool__(self) -> bool:
        return bool(self._left)

    def peek(self) -> str:
        """The next word, folded, or nothing at the end."""
        return self._folded[0] if self._left else ""

    def rest(self) -> str:
        """All that is left, as typed. Nothing is taken."""
        return self._text[self._left[0].start() :] if self._left else ""

    def next(self) -> str:
        """The next word as typed, or nothing at the end."""
        return self._pop()[0] if self._left else ""

    def take(self, *phrases: str) -> str:
        """The longest of these that comes next, in any spelling, or else nothing."""
        known = _spellings(phrases)
        for length in 2, 1:
            if phrase := known.get(" ".join(self._folded[:length])):
                del self._left[:length], self._folded[:length]
                return phrase
        return ""

    def choose(self, what: str, phrases: Iterable[str]) -> str:
        """As `take`, but one of them must come."""
        choices = list(phrases)
        if found := self.take(*choices):
            return found
        if not self._left:
            raise Unreadable(f"this stops short: expected one of {', '.join(choices)}")
        raise Unreadable(spelling.unknown(what, self.next(), choices))

    def until(self, *stops: str) -> str:
        """The text up to one of these words or the end, with any quotes."""
        taken = []
        while self._left and self.peek() not in stops:
            taken.append(self._pop())
        return self._text[taken[0].start() : taken[-1].end()] if taken else ""

    def name(self, what: str, *stops: str) -> str:
        text = self.until(*stops)
        if not (name := text[1:-1] if is_quoted(text) else text).strip():
            raise Unreadable(f"this stops short: expected the name of {what}")
        return name

    def _pop(self) -> re.Match[str]:
        del self._folded[0]
        return self._left.pop(0)
