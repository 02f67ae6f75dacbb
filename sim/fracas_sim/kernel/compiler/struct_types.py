"""The kernel's view of a record: a Numba type, `Pointer`, that compiles to a plain address.

`record.field` and `array[i]` become one load or store at the offset that ctypes gives in `structs`, and every small
integer reads as an int64. A nested record or array reads as a pointer, but assigning to one copies its bytes. Each
operation is registered twice: `infer_*` gives Numba its type, and `lower_*` emits its LLVM instructions.

LLVM is told that different fields never overlap. Indices are unchecked unless `NUMBA_BOUNDSCHECK=1`, which also rejects
negative ones. Numba tells types apart by name, so two record classes must not share one. Numba's NumPy records would
work too, but each nested array would drag a full array header and a negative-index test through the compiler.
"""

import ctypes
import operator
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models, register_default
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.extending import intrinsic, lower_builtin, lower_getattr_generic, lower_setattr_generic

from fracas_sim.kernel.compiler.structs import DynamicArray, Vector
from fracas_sim.kernel.compiler.vector_ir import FLOATS, VECTOR, store_vector

_BYTE, _I64 = ir.IntType(8), ir.IntType(64)
_INDEXED = ir.LiteralStructType([_BYTE.as_pointer(), _I64])

# How each scalar is stored, and the type that it reads as.
_SCALARS = {
    ctypes.c_bool: (types.boolean, types.boolean),
    ctypes.c_uint8: (types.uint8, types.int64),
    ctypes.c_uint16: (types.uint16, types.int64),
    ctypes.c_int16: (types.int16, types.int64),
    ctypes.c_int32: (types.int32, types.int64),
    ctypes.c_int64: (types.int64, types.int64),
    ctypes.c_uint64: (types.uint64, types.uint64),
    ctypes.c_float: (types.float32, types.float64),
    ctypes.c_double: (types.float64, types.float64),
}


class Pointer(types.Type):  # type: ignore[misc]
    """Points at a record, or at the array in one field of a record.

    A field called `index` must equal its record's index in an array. It is passed with the address, and never loaded.
    """

    def __init__(self, record: Any, field: str = "") -> None:
        self.record, self.field = record, field
        self.has_index = not field and "index" in _fields(record)
        super().__init__(f"{record.__name__}.{field}" if field else record.__name__)

    @property
    def layout(self) -> Any:
        return _fields(self.record)[self.field] if self.field else self.record

    @property
    def is_dynamic(self) -> bool:
        return issubclass(self.layout, DynamicArray)

    @property
    def element(self) -> Any:
        return self.layout.element if self.is_dynamic else self.layout._type_


def _fields(record: Any) -> dict[str, Any]:
    return dict(record._fields_)


def _type_of(layout: Any, record: type, field: str) -> Any:
    if layout in _SCALARS or layout is Vector:
        return VECTOR if layout is Vector else _SCALARS[layout][1]
    return Pointer(record, field) if issubclass(layout, ctypes.Array | DynamicArray) else Pointer(layout)


@register_default(Pointer)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pointer: Pointer) -> None:
        super().__init__(manager, pointer, _INDEXED if pointer.has_index else _BYTE.as_pointer())


def pointer_to(record: type) -> Any:
    """Make a kernel function that casts an address to a pointer to this kind of record."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.inttoptr(*values, _BYTE.as_pointer())

    return intrinsic(lambda _typing, _address: (Pointer(record)(types.int64), emit))


def _pointer_address(_typing: Any, part: Any) -> Any:
    return types.int64(part), lambda _c, builder, _s, values: builder.ptrtoint(
        _data_pointer(builder, part, *values), _I64
    )


pointer_address = cast(Callable[[Any], int], intrinsic(_pointer_address))


@infer_getattr
class _FieldType(AttributeTemplate):  # type: ignore[misc]
    key = Pointer

    def generic_resolve(self, pointer: Pointer, field: str) -> Any:
        layout = None if pointer.field else _fields(pointer.record).get(field)
        return layout and _type_of(layout, pointer.record, field)


@infer_global(operator.getitem)
class _GetElement(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        array = arguments[0]
        if isinstance(array, Pointer) and array.field:
            return signature(_type_of(array.element, array.record, array.field), array, types.int64)
        return None


@infer_global(operator.setitem)
class _SetElement(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        array = arguments[0]
        if isinstance(array, Pointer) and array.field:
            return signature(types.none, array, types.int64, _type_of(array.element, array.record, array.field))
        return None


@infer_global(len)
class _Length(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        array = arguments[0]
        return signature(types.int64, array) if isinstance(array, Pointer) and array.field else None


@lower_builtin(len, Pointer)
def _get_length(_context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _length(builder, call.args[0], *values)


@lower_getattr_generic(Pointer)
def _get_field(context: Any, builder: Any, pointer: Pointer, address: Any, field: str) -> Any:
    if field == "index":
        return builder.extract_value(address, 1)
    return _field(context, builder, pointer, address, field).load()


@lower_setattr_generic(Pointer)
def _set_field(context: Any, builder: Any, call: Any, values: Any, field: str) -> None:
    _field(context, builder, call.args[0], values[0], field).store(values[1], call.args[1])


@lower_builtin(operator.getitem, Pointer, types.Integer)
def _get_element(context: Any, builder: Any, call: Any, values: Any) -> Any:
    element = _element(context, builder, call.args[0], *values).load()
    if isinstance(call.return_type, Pointer) and call.return_type.has_index:
        return cgutils.make_anonymous_struct(builder, [element, values[1]])
    return element


@lower_builtin(operator.setitem, Pointer, types.Integer, types.Any)
def _set_element(context: Any, builder: Any, call: Any, values: Any) -> Any:
    _element(context, builder, call.args[0], *values[:2]).store(values[2], call.args[2])
    return context.get_dummy_value()


def _raw_pointer(builder: Any, address: Any) -> Any:
    return builder.extract_value(address, 0) if address.type == _INDEXED else address


def _data_pointer(builder: Any, part: Pointer, address: Any) -> Any:
    """The address of a record, or of an array's first element."""
    return _read_header(builder, address, "address", _BYTE.as_pointer()) if part.is_dynamic else address


def _length(builder: Any, array: Pointer, address: Any) -> Any:
    return _read_header(builder, address, "length", _I64) if array.is_dynamic else _I64(array.layout._length_)


def _read_header(builder: Any, address: Any, field: str, kind: Any) -> Any:
    """Only Python resizes an array, so LLVM may reuse a value that it has loaded."""
    address = builder.gep(address, [_I64(getattr(DynamicArray, field).offset)], inbounds=True)
    value = builder.load(builder.bitcast(address, kind.as_pointer()))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _field(context: Any, builder: Any, pointer: Pointer, address: Any, field: str) -> "_Location":
    address = builder.gep(_raw_pointer(builder, address), [_I64(getattr(pointer.record, field).offset)], inbounds=True)
    return _Location(context, builder, address, _fields(pointer.record)[field], Pointer(pointer.record, field))


def _element(context: Any, builder: Any, array: Pointer, address: Any, index: Any) -> "_Location":
    element = array.element
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, _length(builder, array, address))):
            context.call_conv.return_user_exc(builder, IndexError, (f"an index of {array} is out of bounds",))
    # With the array's own offset added last, one register serves for every array with elements of this size.
    offset = 0 if array.is_dynamic else getattr(array.record, array.field).offset
    address = _data_pointer(builder, array, address)
    for step in (_I64(-offset), builder.mul(index, _I64(ctypes.sizeof(element)), flags=["nsw"]), _I64(offset)):
        address = builder.gep(address, [step])
    return _Location(context, builder, address, element, array)


class _Location:
    """A field or an array element in memory. A scalar loads as its value, and anything else as a pointer."""

    def __init__(self, context: Any, builder: Any, address: Any, layout: Any, field: Pointer) -> None:
        self._context, self._builder, self._address, self._layout = context, builder, address, layout
        self._field = field

    def load(self) -> Any:
        if self._layout is Vector:
            return self._tag_with_field(self._builder.load(self._vector_address(), align=4))
        if self._layout not in _SCALARS:
            return self._address
        stored, read_as = _SCALARS[self._layout]
        value = self._tag_with_field(self._builder.load(self._scalar_address(stored)))
        if self._field.record.is_fixed:
            value.set_metadata("invariant.load", self._builder.module.add_metadata([]))
        if stored == types.boolean:
            return self._builder.trunc(value, ir.IntType(1))
        return self._context.cast(self._builder, value, stored, read_as)

    def store(self, value: Any, value_type: Any) -> None:
        if self._layout in _SCALARS:
            stored = _SCALARS[self._layout][0]
            value = self._context.cast(self._builder, value, value_type, stored)
            value = self._context.get_value_as_data(self._builder, stored, value)
            self._tag_with_field(self._builder.store(value, self._scalar_address(stored)))
        elif self._layout is Vector:
            self._tag_with_field(store_vector(self._builder, value, self._vector_address()))
        else:
            source, size = _raw_pointer(self._builder, value), _I64(ctypes.sizeof(self._layout))
            cgutils.raw_memcpy(self._builder, self._address, source, size, 1)

    def _vector_address(self) -> Any:
        return self._builder.bitcast(self._address, FLOATS.as_pointer())

    def _scalar_address(self, stored: Any) -> Any:
        return self._builder.bitcast(self._address, self._context.get_data_type(stored).as_pointer())

    def _tag_with_field(self, access: Any) -> Any:
        """Tag a load or a store with its field, for LLVM's type-based alias analysis."""
        module = self._builder.module
        kind = module.add_metadata([self._field.name, module.add_metadata(["fracas"]), _I64(0)])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, _I64(0)]))
        return access
