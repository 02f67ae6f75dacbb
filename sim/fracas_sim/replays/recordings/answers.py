"""The format of `AnswerPage.answers`.

Every number is a varint, and a string is its length and then its bytes. A page has for each fight how far its number
is past the one before (the first counts from `first_fight`), and then its answers as a string. Most take one byte.
"""

import functools
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Final

from google.protobuf.message import DecodeError

from fracas.v1.agent_pb2 import Answer
from fracas.v1.record_pb2 import AnswerPage
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import InvalidInput, invalid_input

MAX_FIGHT_BYTES: Final = 64 << 10
TARGET_PAGE_BYTES: Final = 64 << 10
MAX_CAUSE_BYTES: Final = 400

_MAX_NUMBER_BYTES = 4  # Enough for any fight number, coordinate or length.


class _Code(IntEnum):
    FORFEIT = 0  # Then its cause, as a string.
    AS_TACTICAL = 1
    MOVE = 2  # Then x and y, doubled, and complemented if they are negative.
    ORDERS = 3  # Then a `Tactics` as a string, and the answer that they came with.
    SAME_ORDERS = 4  # Those that were last given in this fight. Then the answer.
    FIRST_ACTION = 5  # An action's id is added to this.


@functools.lru_cache(4096)
def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def _string(data: bytes) -> bytes:
    return varint(len(data)) + data


class AnswerWriter:
    """One fight's answers. It stops growing once it is past `MAX_FIGHT_BYTES`."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._orders: bytes | None = None

    def add(self, answer: Answer) -> None:
        """The answer has been checked."""
        data = self.data
        if len(data) > MAX_FIGHT_BYTES:
            return
        if answer.HasField("orders"):
            orders = answer.orders.SerializeToString()
            data += varint(_Code.SAME_ORDERS) if orders == self._orders else varint(_Code.ORDERS) + _string(orders)
            self._orders = orders
        if answer.HasField("action"):
            data += varint(answer.action + _Code.FIRST_ACTION)
        elif answer.as_tactical:
            data.append(_Code.AS_TACTICAL)
        else:
            data.append(_Code.MOVE)
            for coordinate in answer.to.x, answer.to.y:
                data += varint(2 * coordinate if coordinate >= 0 else ~(2 * coordinate))

    def add_forfeit(self, cause: str) -> None:
        self.data += varint(_Code.FORFEIT) + _string(cause.encode()[:MAX_CAUSE_BYTES])


def write_pages(fights: Iterable[tuple[int, bytes]]) -> Iterator[AnswerPage]:
    """From each fight's number and answers, in order."""
    data, first, last = bytearray(), 0, 0
    for fight, answers in fights:
        if not data:
            first = last = fight
        data += varint(fight - last) + _string(answers)
        last = fight
        if len(data) >= TARGET_PAGE_BYTES:
            yield AnswerPage(first_fight=first, last_fight=last, answers=bytes(data))
            data.clear()
    if data:
        yield AnswerPage(first_fight=first, last_fight=last, answers=bytes(data))


def pages_with(pages: Iterable[AnswerPage], fight: int) -> list[AnswerPage]:
    """The page that would hold that fight's answers, if there is one."""
    return [page for page in pages if page.first_fight <= fight <= page.last_fight][:1]


def find_answers(pages: Iterable[AnswerPage], fight: int) -> bytes | None:
    """Raises `InvalidInput` for a damaged page."""
    for page in pages_with(pages, fight):
        reader, number = _Reader(page.answers), page.first_fight
        if len(page.answers) > 2 * (TARGET_PAGE_BYTES + MAX_FIGHT_BYTES):
            raise _damaged()
        while reader.has_more and number <= fight:
            number, answers = number + reader.number(), reader.string()
            if number == fight:
                return answers
    return None


def read_answers(data: bytes) -> Iterator[Answer | str]:
    """A forfeit is given as its cause. Raises `InvalidInput` for damaged data."""
    reader, orders = _Reader(data), None
    while reader.has_more:
        answer, code = Answer(), reader.number()
        if code == _Code.FORFEIT:
            yield reader.string()[:MAX_CAUSE_BYTES].decode(errors="ignore")
            continue
        if code in (_Code.ORDERS, _Code.SAME_ORDERS):
            orders = _parse_orders(reader.string()) if code == _Code.ORDERS else orders
            if orders is None:
                raise _damaged()
            answer.orders.CopyFrom(orders)
            code = reader.number()
        if code >= _Code.FIRST_ACTION:
            answer.action = code - _Code.FIRST_ACTION
        elif code == _Code.AS_TACTICAL:
            answer.as_tactical = True
        elif code == _Code.MOVE:
            answer.to.x, answer.to.y = (~n // 2 if n % 2 else n // 2 for n in (reader.number(), reader.number()))
        else:
            raise _damaged()
        yield answer


def _parse_orders(data: bytes) -> Tactics:
    try:
        return Tactics.FromString(data)
    except DecodeError:
        raise _damaged() from None


def _damaged() -> InvalidInput:
    return invalid_input("these are not answers as a match or a tournament records them", "recording.answer_pages")


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._position = data, 0

    @property
    def has_more(self) -> bool:
        return self._position < len(self._data)

    def number(self) -> int:
        number = 0
        for place, byte in enumerate(self._data[self._position : self._position + _MAX_NUMBER_BYTES]):
            number |= (byte & 0x7F) << 7 * place
            if byte < 0x80:
                self._position += place + 1
                return number
        raise _damaged()

    def string(self) -> bytes:
        length = self.number()
        self._position += length
        if self._position > len(self._data):
            raise _damaged()
        return self._data[self._position - length : self._position]
