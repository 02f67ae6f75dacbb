"""JSON text to values, in steps that can be paced, counted and given up on."""

import functools
import json
import json.scanner
from collections.abc import Iterator
from typing import Any, cast

from fracas_sim.cancelling import Cancel
from fracas_sim.scenario.problems import InvalidInput, quote, refusal

MOST_PARTS = 300_000  # Objects, and items of lists. 4 MiB could hold nine times as many, and each is slow to read.


class Meter:
    """Checks only now and then whether the work is wanted, since that costs more than a step does."""

    def __init__(self, cancel: Cancel) -> None:
        self._cancel, self.steps = cancel, 0

    def step(self) -> None:
        self.steps += 1
        if self.steps % 64 == 0:
            self._cancel.check()


def parse(data: bytes, meter: Meter) -> Any:
    """An empty body is an empty object."""
    try:
        return json.loads(data if data.strip() else b"{}", cls=_Decoder, meter=meter)
    except json.JSONDecodeError as error:
        raise refusal(f"the request is not JSON: {error}") from None
    except InvalidInput:
        raise
    except (ValueError, RecursionError):
        raise refusal("the request is not UTF-8, is nested too deeply, or has a number that is too long") from None


class _Decoder(json.JSONDecoder):
    """It scans in Python, because the scanner in C keeps the event loop waiting for the whole of a long list."""

    def __init__(self, meter: Meter) -> None:
        super().__init__(object_pairs_hook=self._object)
        self._meter, self.parse_array = meter, self._list
        self.scan_once = cast(Any, json.scanner).py_make_scanner(self)

    def _list(self, place: tuple[str, int], scan: Any) -> Any:
        return cast(Any, json.decoder).JSONArray(place, functools.partial(self._item, scan))

    def _item(self, scan: Any, text: str, start: int) -> Any:
        self._count()
        return scan(text, start)

    def _object(self, pairs: list[tuple[str, Any]]) -> "_Object":
        self._count()
        members = _Object()
        members.meter = self._meter
        for key, value in pairs:
            if key in members:
                raise refusal(f"{quote(key)} is given twice in one object")
            members[key] = value
        return members

    def _count(self) -> None:
        self._meter.step()
        if self._meter.steps > MOST_PARTS:
            raise refusal(f"the request is over the limit of {MOST_PARTS:,} objects and list items; send it in binary")


class _Object(dict[str, Any]):
    """Protobuf's parser has no hooks. But it iterates over every object, so there it can be paced and stopped."""

    __slots__ = ("meter",)
    meter: Meter

    def __iter__(self) -> Iterator[str]:
        self.meter.step()
        return super().__iter__()
