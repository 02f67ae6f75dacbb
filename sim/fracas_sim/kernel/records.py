"""Classes whose annotations are a memory layout.

Python fills a record as a ctypes structure, the kernel reads the same bytes through `pointers`, and mypy checks the
field names in both. An array is written `Annotated[list[Element], length]`.
"""

import ctypes
import inspect
import mmap
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

Flag = Annotated[bool, ctypes.c_bool]
Index = Annotated[int, ctypes.c_uint16]
Int = Annotated[int, ctypes.c_int32]
Long = Annotated[int, ctypes.c_int64]
Bits = Annotated[int, ctypes.c_uint64]
Single = Annotated[float, ctypes.c_float]
Real = Annotated[float, ctypes.c_double]

R = TypeVar("R")

_CACHE_LINE = 64


def record(*, fixed: bool = False, padded: bool = False) -> Callable[[type[R]], type[R]]:
    """Turn an annotated class into a structure with those fields.

    The kernel never writes to a `fixed` record, so the compiler may keep what it has read. A `padded` record takes
    whole cache lines, and so does any that holds one.
    """

    def decorate(layout: type[R]) -> type[R]:
        fields: list[tuple[str, Any]] = []
        for name, hint in inspect.get_annotations(layout).items():
            if _is_padded(_c_type(hint)):
                fields.append((f"before_{name}", _rest_of_the_line(fields)))
            fields.append((name, _c_type(hint)))
        namespace = {"__slots__": (), "__doc__": layout.__doc__, "__module__": layout.__module__, "is_fixed": fixed}
        if padded or any(_is_padded(part) for _name, part in fields):
            fields.append(("padding", _rest_of_the_line(fields)))
        return cast(type[R], type(layout.__name__, (ctypes.Structure,), {**namespace, "_fields_": fields}))

    return decorate


def _rest_of_the_line(fields: list[tuple[str, Any]]) -> Any:
    so_far: Any = type("Bare", (ctypes.Structure,), {"_fields_": [*fields, ("end", ctypes.c_ubyte)]})
    return ctypes.c_ubyte * (-so_far.end.offset % _CACHE_LINE)


def _is_padded(part: Any) -> bool:
    return hasattr(getattr(part, "_type_", part), "padding")


def _c_type(hint: Any) -> Any:
    if get_origin(hint) is not Annotated:
        return hint
    python_type, detail = get_args(hint)
    return _c_type(get_args(python_type)[0]) * detail if get_origin(python_type) is list else detail


def allocate(layout: type[R]) -> R:
    """A record of zeros. Room that is never touched costs neither time nor memory."""
    structure = cast(Any, layout)
    return cast(R, structure.from_buffer(mmap.mmap(-1, ctypes.sizeof(structure), access=mmap.ACCESS_COPY)))


def address_of(part: Any) -> int:
    return ctypes.addressof(part)


def bytes_of(part: Any, length: int | None = None) -> memoryview:
    """The memory of a record or an array, or of the first `length` elements of an array."""
    size = ctypes.sizeof(part) if length is None else length * ctypes.sizeof(part._type_)
    return memoryview((ctypes.c_ubyte * ctypes.sizeof(part)).from_buffer(part)).cast("B")[:size]
