"""The Numba types of a `Vector` and a `Mask`, and the LLVM instructions for each operation in `vectors`."""

from collections.abc import Callable
from typing import Any, Final, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from fracas_sim.kernel.compiler.link import has_mask_registers, host_features
from fracas_sim.kernel.compiler.structs import WIDTH

F = TypeVar("F", bound=Callable[..., Any])

EACH: Final = -1  # In place of a lane: all of them.
MAX_TAG: Final = 256
MIN_RANK: Final = MAX_TAG * WIDTH
LANE_BITS: Final = WIDTH.bit_length() - 1
_I32, _I64, _BITS = ir.IntType(32), ir.IntType(64), ir.IntType(WIDTH)
FLOATS, _INTEGERS, _FLAGS = (ir.VectorType(lane, WIDTH) for lane in (ir.FloatType(), _I32, ir.IntType(1)))
# Without mask registers, LLVM would pack a mask of flags and unpack it for each use. So a lane is then 32 equal bits.
_MASKS = _FLAGS if has_mask_registers() else _INTEGERS
_USES_AVX, _AVX_LANES = _MASKS is _INTEGERS and "+avx" in host_features().split(","), 8
_ZEROS = FLOATS(None)  # A literal 0 is always this object, so an operation can tell.


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, layout: Any) -> None:
        self.layout = layout
        super().__init__(name)


register_model(_Lanes)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, lanes.layout))
VECTOR, MASK = _Lanes("Vector", FLOATS), _Lanes("Mask", _MASKS)


def register(function: Any, result: Any, operands: tuple[Any, ...], emit: Callable[..., Any]) -> None:
    """Implement `function` by `emit(builder, *operands)`, for operands that are, or can be broadcast to, these."""
    is_operator = function.__module__ == "_operator"

    class Template(AbstractTemplate):  # type: ignore[misc]
        key, prefer_literal = function, True

        def generic(self, arguments: Any, _keywords: Any) -> Any:
            if len(arguments) != len(operands) or (is_operator and operands[0] not in arguments):
                return None
            pairs = zip(arguments, operands, strict=True)
            fits = all(given == wanted or isinstance(given, types.Number | types.Boolean) for given, wanted in pairs)
            return signature(result, *arguments) if fits else None

    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return emit(builder, *map(lambda *each: _convert(context, builder, *each), values, call.args, operands))

    infer_global(function, types.Function(Template))
    if is_operator and len(operands) == 2:
        for pair in (_Lanes, _Lanes), *(p for s in (types.Number, types.Boolean) for p in ((_Lanes, s), (s, _Lanes))):
            lower_builtin(function, *pair)(lower)
    else:
        lower_builtin(function, *[_Lanes if is_operator else types.Any] * len(operands))(lower)


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """Cast a value, broadcasting a scalar to every lane."""
    if given == wanted or not isinstance(wanted, _Lanes):
        return value if given == wanted else context.cast(builder, value, given, wanted)
    if wanted == VECTOR and given == types.literal(0):
        return _ZEROS
    value = context.cast(builder, value, given, types.float32 if wanted == VECTOR else types.boolean)
    if value.type != wanted.layout.element:
        value = builder.sext(value, _I32)
    first = builder.insert_element(wanted.layout(ir.Undefined), value, _I32(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def operation(result: Any, operands: tuple[Any, ...], emit: Callable[..., Any]) -> Callable[[F], F]:
    return lambda declaration: cast(Any, register)(declaration, result, operands, emit) or declaration


def emit_intrinsic(name: str) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, vector: Any) -> Any:
        kind = ir.FunctionType(FLOATS, [FLOATS])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32"), [vector])

    return emit


def _from_flags(builder: Any, flags: Any) -> Any:
    if _MASKS is _FLAGS:
        return flags
    words = builder.bitcast(builder.sext(flags, _INTEGERS), FLOATS)
    return builder.bitcast(
        emit_intrinsic("arithmetic.fence")(builder, words), _INTEGERS
    )  # So that it is not narrowed again.


def _to_flags(builder: Any, mask: Any) -> Any:
    return mask if _MASKS is _FLAGS else builder.icmp_signed("<", mask, _INTEGERS(None))


def emit_comparison(comparison: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: _from_flags(builder, builder.fcmp_ordered(comparison, a, b))


def emit_extreme(comparison: str) -> Callable[[Any, Any, Any], Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        if b is _ZEROS and _USES_AVX:  # Otherwise LLVM would compare and then mask, in place of one instruction.
            b = emit_intrinsic("arithmetic.fence")(builder, b)
        return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)

    return emit


def emit_where(builder: Any, mask: Any, yes: Any, no: Any) -> Any:
    if _MASKS is _FLAGS or (yes is not _ZEROS and no is not _ZEROS):
        return builder.select(_to_flags(builder, mask), yes, no)
    mask, kept = (mask, yes) if no is _ZEROS else (emit_not(builder, mask), no)
    return builder.bitcast(builder.and_(mask, builder.bitcast(kept, _INTEGERS)), FLOATS)


def emit_not(builder: Any, mask: Any) -> Any:
    return builder.xor(mask, _MASKS([-1] * WIDTH))


def emit_bits(builder: Any, mask: Any) -> Any:
    if not _USES_AVX:
        return builder.zext(builder.bitcast(_to_flags(builder, mask), _BITS), _I64)
    kind, bits = ir.FunctionType(_I32, [ir.VectorType(ir.FloatType(), _AVX_LANES)]), _I64(0)
    signs = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx.movmsk.ps.256")
    for first in range(0, WIDTH, _AVX_LANES):  # A register at a time is quicker than packing them, as LLVM would.
        lanes = ir.VectorType(_I32, _AVX_LANES)(list(range(first, first + _AVX_LANES)))
        part = builder.bitcast(builder.shuffle_vector(mask, mask, lanes), kind.args[0])
        bits = builder.or_(bits, builder.shl(builder.zext(builder.call(signs, [part]), _I64), _I64(first)))
    return bits


def emit_mask(builder: Any, bits: Any) -> Any:
    return _from_flags(builder, builder.bitcast(builder.trunc(bits, _BITS), _FLAGS))


def emit_reduction(combine: Callable[[Any, Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, vector: Any) -> Any:
        for shift in range(WIDTH.bit_length() - 2, -1, -1):
            partners = _INTEGERS([lane ^ 1 << shift for lane in range(WIDTH)])
            vector = combine(builder, vector, builder.shuffle_vector(vector, vector, partners))
        return builder.fpext(builder.extract_element(vector, _I32(0)), ir.DoubleType())

    return emit


def emit_lane(builder: Any, vector: Any, lane: Any) -> Any:
    return builder.fpext(_element(builder, vector, lane), ir.DoubleType())


def _element(builder: Any, vector: Any, lane: Any) -> Any:
    """Of a field, only that lane is loaded. LLVM would copy the whole vector to the stack first."""
    if not _is_unmodified_load(builder, vector):
        return builder.extract_element(vector, builder.and_(lane, _I64(WIDTH - 1)))
    element = builder.load(_lane_address(builder, vector, lane))
    element.set_metadata("tbaa", vector.metadata["tbaa"])
    return element


def _is_unmodified_load(builder: Any, vector: Any) -> bool:
    """Whether it was loaded from a record in this block, with no call or store to a record since then."""
    for instruction in reversed(builder.block.instructions):
        if instruction is vector:
            return "tbaa" in vector.metadata
        if isinstance(instruction, ir.CallInstr) or (isinstance(instruction, ir.StoreInstr) and instruction.metadata):
            break
    return False


def _lane_address(builder: Any, field: Any, lane: Any) -> Any:
    first = builder.bitcast(field.operands[0], ir.FloatType().as_pointer())
    return builder.gep(first, [builder.and_(lane, _I64(WIDTH - 1))], inbounds=True)


def emit_set_lane(builder: Any, field: Any, lane: Any, value: Any) -> Any:
    if not isinstance(field, ir.LoadInstr) or "tbaa" not in field.metadata:
        raise TypeError("set_at must be given a record's field that is loaded in the same basic block")
    builder.store(value, _lane_address(builder, field, lane)).set_metadata("tbaa", field.metadata["tbaa"])
    return cgutils.voidptr_t(None)  # As Numba represents None.


def emit_pick(builder: Any, vector: Any, lane: Any) -> Any:
    first = builder.insert_element(FLOATS(ir.Undefined), _element(builder, vector, lane), _I32(0))
    is_each = builder.icmp_signed("==", lane, _I64(EACH))
    return builder.select(is_each, vector, builder.shuffle_vector(first, first, _INTEGERS(None)))


def emit_ranks(builder: Any, scores: Any, tag: Any) -> Any:
    tags = builder.shl(_splat(builder, tag), _INTEGERS([LANE_BITS] * WIDTH))
    filled = builder.or_(builder.bitcast(scores, _INTEGERS), _INTEGERS([MIN_RANK - 1] * WIDTH))
    return builder.bitcast(builder.xor(filled, builder.or_(tags, _INTEGERS(list(range(WIDTH))))), FLOATS)


def emit_top_rank(builder: Any, ranks: Any) -> Any:
    kind = ir.FunctionType(_I32, [_INTEGERS])
    reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.smax.v{WIDTH}i32")
    return builder.sext(builder.call(reduce, [builder.bitcast(ranks, _INTEGERS)]), _I64)


def emit_load(builder: Any, address: Any) -> Any:
    return builder.sitofp(builder.load(builder.inttoptr(address, _INTEGERS.as_pointer()), align=4), FLOATS)


def emit_gather(builder: Any, address: Any, indices: Any, shift: Any, mask: Any) -> Any:
    """Gathers from one address share their loads, since LLVM merges calls that only read."""
    pointers = ir.VectorType(_I32.as_pointer(), WIDTH)
    offsets = builder.fptosi(indices, _INTEGERS)
    element = builder.gep(builder.inttoptr(address, _I32.as_pointer()), [_I32(0)])
    element.indices, element.type = (offsets,), pointers  # llvmlite will not build one with a vector of indices.
    kind = ir.FunctionType(_INTEGERS, [pointers, _I32, _FLAGS, _INTEGERS])
    gather = cgutils.get_or_insert_function(builder.module, kind, f"llvm.masked.gather.v{WIDTH}i32.v{WIDTH}p0")
    words = builder.call(gather, [element, _I32(4), _FLAGS([1] * WIDTH), _INTEGERS(None)])
    fields = builder.and_(builder.lshr(words, _splat(builder, shift)), _splat(builder, mask))
    return builder.sitofp(fields, FLOATS)


class _VolatileStore(ir.StoreInstr):  # type: ignore[misc]
    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("store", "store volatile", 1)


def store_vector(builder: Any, vector: Any, address: Any) -> Any:
    """Unless it is volatile, `a = where(mask, b, a)` becomes a masked store, which is slow without mask registers."""
    store = builder.store(vector, address, align=4)
    if _MASKS is not _FLAGS:
        store.__class__ = _VolatileStore  # llvmlite will not build one.
    return store


def _splat(builder: Any, integer: Any) -> Any:
    first = builder.insert_element(_INTEGERS(ir.Undefined), builder.trunc(integer, _I32), _I32(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))
