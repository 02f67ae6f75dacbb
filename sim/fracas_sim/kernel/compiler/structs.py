"""Python's view of a record, the only kind of data that Python and the kernel share.

`@record` turns an annotated class into a ctypes structure, laid out as in C. Python fills it and passes its address,
the kernel works on the same bytes through `struct_types`, and mypy checks the field names on both sides. A field is a
scalar such as `Int32`, another record, or an array. `Annotated[list[Element], length]` is stored inside the record. A
plain `list[Element]` is dynamic: the record holds only its address and length, and it is empty until `resize`.
"""

import ctypes
import functools
import inspect
import mmap
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Final, TypeVar, cast, get_args, get_origin

Bool = Annotated[bool, ctypes.c_bool]
UInt8 = Annotated[int, ctypes.c_uint8]
UInt16 = Annotated[int, ctypes.c_uint16]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
Int64 = Annotated[int, ctypes.c_int64]
UInt64 = Annotated[int, ctypes.c_uint64]
Float32 = Annotated[float, ctypes.c_float]
Float64 = Annotated[float, ctypes.c_double]
PythonObject = Annotated[Any, ctypes.py_object]  # Only Python reads it.

WIDTH: Final = 16  # The lanes of a `Vector`.
R = TypeVar("R")

CACHE_LINE = 64
_MIN_MAPPED_BYTES = 1 << 17  # Anything smaller is quicker to zero than to mmap.


if TYPE_CHECKING:

    class Mask:
        def __and__(self, other: "Mask | bool") -> "Mask": ...
        def __invert__(self) -> "Mask": ...

        __or__ = __rand__ = __ror__ = __and__

    class Vector:
        def __add__(self, other: "Vector | float") -> "Vector": ...
        def __neg__(self) -> "Vector": ...
        def __lt__(self, other: "Vector | float") -> Mask: ...

        __sub__ = __mul__ = __truediv__ = __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __add__
        __le__ = __ge__ = __gt__ = __lt__
        __eq__ = __ne__ = __lt__  # type: ignore[assignment]

else:

    class Mask:
        """A true or false for each lane. It exists only inside the kernel."""

    class Vector(ctypes.Structure):
        """A field of floats that the kernel works on all at once, with the operations in `vectors`."""

        _fields_ = (("lanes", ctypes.c_float * WIDTH),)


def record(*, fixed: bool = False, padded: bool = False) -> Callable[[type[R]], type[R]]:
    """Turn an annotated class into a structure with those fields.

    The kernel must never write to a `fixed` record, so LLVM may reuse values that it has loaded. A `padded` record
    fills whole cache lines, and so does any record that contains one.
    """

    def decorate(layout: type[R]) -> type[R]:
        fields: list[tuple[str, Any]] = []
        for name, hint in inspect.get_annotations(layout).items():
            if _is_padded(_c_type(hint)):
                fields.append((f"before_{name}", _cache_line_padding(fields)))
            fields.append((name, _c_type(hint)))
        namespace = {"__slots__": (), "__doc__": layout.__doc__, "__module__": layout.__module__, "is_fixed": fixed}
        if padded or any(_is_padded(part) for _name, part in fields):
            fields.append(("padding", _cache_line_padding(fields)))
        structure = type(layout.__name__, (ctypes.Structure,), {**namespace, "_fields_": fields})
        for name, part in fields:
            if issubclass(part, DynamicArray):
                setattr(structure, name, _DynamicField(getattr(structure, name), part))
        return cast(type[R], structure)

    return decorate


class DynamicArray(ctypes.Structure):
    """A dynamic array's header, stored in its record. `elements` keeps the memory alive for as long as the record."""

    _fields_ = (("address", ctypes.c_void_p), ("length", ctypes.c_int64), ("elements", ctypes.py_object))
    element: Any


class _DynamicField:
    """Lets Python read and assign a dynamic array as an ordinary ctypes array. Assigning shares it, with no copy."""

    def __init__(self, field: Any, header: type[DynamicArray]) -> None:
        self._field, self._header, self.offset = field, header, field.offset
        self._empty = (header.element * 0)()

    def __get__(self, owner: Any, _type: type | None = None) -> Any:
        if owner is None:
            return self
        header = self._field.__get__(owner)
        return header.elements if header.length else self._empty

    def __set__(self, owner: Any, elements: Any) -> None:
        self._field.__set__(owner, self._header(address_of(elements), len(elements), ctypes.py_object(elements)))


@functools.cache
def _dynamic_array(element: Any) -> type[DynamicArray]:
    return type(f"{element.__name__}Array", (DynamicArray,), {"element": element})


def _cache_line_padding(fields: list[tuple[str, Any]]) -> Any:
    unpadded: Any = type("Bare", (ctypes.Structure,), {"_fields_": [*fields, ("end", ctypes.c_ubyte)]})
    return ctypes.c_ubyte * (-unpadded.end.offset % CACHE_LINE)


def _is_padded(part: Any) -> bool:
    return hasattr(getattr(part, "_type_", part), "padding")


def _c_type(hint: Any) -> Any:
    if get_origin(hint) is list:
        return _dynamic_array(_c_type(get_args(hint)[0]))
    if get_origin(hint) is not Annotated:
        return hint
    python_type, detail = get_args(hint)
    return _c_type(get_args(python_type)[0]) * detail if get_origin(python_type) is list else detail


def allocate(layout: type[R], *, is_short_lived: bool = False) -> R:
    """A zeroed record or array, which starts at a cache line if it is padded.

    A large one is mapped, so that untouched pages take no memory. A short-lived one is not, which spares page faults.
    """
    structure = cast(Any, layout)
    if (size := ctypes.sizeof(structure)) >= _MIN_MAPPED_BYTES and not is_short_lived:
        return cast(R, structure.from_buffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY)))
    if not _is_padded(structure):
        return layout()
    memory = bytearray(size + CACHE_LINE)
    return cast(R, structure.from_buffer(memory, -address_of(ctypes.c_ubyte.from_buffer(memory)) % CACHE_LINE))


def resize(owner: Any, **lengths: int) -> None:
    """Give a record's dynamic arrays these lengths. Each keeps its first elements, and any new ones are zeros.

    An element that was taken from the old array is no longer part of the record.
    """
    for name, length in lengths.items():
        if length != len(old := getattr(owner, name)):
            new = allocate(old._type_ * length)
            if kept := min(len(old), length):
                bytes_of(new, kept)[:] = bytes_of(old, kept)
            setattr(owner, name, new)


def address_of(part: Any) -> int:
    return ctypes.addressof(part)


def bytes_of(part: Any, length: int | None = None) -> memoryview:
    """The memory of a record or an array, or of the first `length` elements of an array."""
    size = ctypes.sizeof(part) if length is None else length * ctypes.sizeof(part._type_)
    return memoryview((ctypes.c_ubyte * ctypes.sizeof(part)).from_buffer(part)).cast("B")[:size]
