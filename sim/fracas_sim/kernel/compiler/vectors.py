"""Operations on a `Vector`, which holds one 32-bit float for each of `WIDTH` lanes. Only kernel functions can use them.

They read as NumPy's do: operators work lane by lane, a number stands for itself in every lane, and a comparison gives
a `Mask`. Each is one instruction, or a few on a processor with narrower registers. All are exactly rounded, and `total`
adds in a fixed order, so results do not depend on the machine.
"""

import operator
from collections.abc import Callable
from typing import Any, Final, TypeVar, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.link import has_mask_registers
from fracas_sim.kernel.compiler.structs import WIDTH, Mask, Vector

F = TypeVar("F", bound=Callable[..., Any])

MAX_TAG: Final = 256
MIN_RANK: Final = MAX_TAG * WIDTH
_LANE_BITS: Final = WIDTH.bit_length() - 1
_I32, _I64, _BITS = ir.IntType(32), ir.IntType(64), ir.IntType(WIDTH)
FLOATS, _INTEGERS, _FLAGS = (ir.VectorType(lane, WIDTH) for lane in (ir.FloatType(), _I32, ir.IntType(1)))
# Without mask registers, LLVM would pack a mask of flags and unpack it for each use. So a lane is then 32 equal bits.
_MASKS = _FLAGS if has_mask_registers() else _INTEGERS


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, layout: Any) -> None:
        self.layout = layout
        super().__init__(name)


register_model(_Lanes)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, lanes.layout))
VECTOR, MASK = _Lanes("Vector", FLOATS), _Lanes("Mask", _MASKS)


def _register(function: Any, result: Any, operands: tuple[Any, ...], emit: Callable[..., Any]) -> None:
    """Implement `function` by `emit(builder, *operands)`, for operands that are, or can be broadcast to, these."""
    is_operator = function.__module__ == "_operator"

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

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
    value = context.cast(builder, value, given, types.float32 if wanted == VECTOR else types.boolean)
    if value.type != wanted.layout.element:
        value = builder.sext(value, _I32)
    first = builder.insert_element(wanted.layout(ir.Undefined), value, _I32(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _operation(result: Any, operands: tuple[Any, ...], emit: Callable[..., Any]) -> Callable[[F], F]:
    return lambda declaration: cast(Any, _register)(declaration, result, operands, emit) or declaration


def _llvm(name: str) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, vector: Any) -> Any:
        kind = ir.FunctionType(FLOATS, [FLOATS])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32"), [vector])

    return emit


def _from_flags(builder: Any, flags: Any) -> Any:
    if _MASKS is _FLAGS:
        return flags
    words = builder.bitcast(builder.sext(flags, _INTEGERS), FLOATS)
    return builder.bitcast(_llvm("arithmetic.fence")(builder, words), _INTEGERS)  # So that it is not narrowed again.


def _to_flags(builder: Any, mask: Any) -> Any:
    return mask if _MASKS is _FLAGS else builder.icmp_signed("<", mask, _INTEGERS(None))


def _emit_comparison(comparison: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: _from_flags(builder, builder.fcmp_ordered(comparison, a, b))


def _emit_extreme(comparison: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _emit_reduction(combine: Callable[[Any, Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def emit(builder: Any, vector: Any) -> Any:
        for shift in range(WIDTH.bit_length() - 2, -1, -1):
            partners = _INTEGERS([lane ^ 1 << shift for lane in range(WIDTH)])
            vector = combine(builder, vector, builder.shuffle_vector(vector, vector, partners))
        return builder.fpext(builder.extract_element(vector, _I32(0)), ir.DoubleType())

    return emit


def _emit_lane(builder: Any, vector: Any, lane: Any) -> Any:
    return builder.fpext(builder.extract_element(vector, builder.and_(lane, _I64(WIDTH - 1))), ir.DoubleType())


def _emit_ranks(builder: Any, scores: Any, tag: Any) -> Any:
    tags = builder.shl(_splat(builder, tag), _INTEGERS([_LANE_BITS] * WIDTH))
    filled = builder.or_(builder.bitcast(scores, _INTEGERS), _INTEGERS([MIN_RANK - 1] * WIDTH))
    return builder.bitcast(builder.xor(filled, builder.or_(tags, _INTEGERS(list(range(WIDTH))))), FLOATS)


def _emit_top_rank(builder: Any, ranks: Any) -> Any:
    kind = ir.FunctionType(_I32, [_INTEGERS])
    reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.smax.v{WIDTH}i32")
    return builder.sext(builder.call(reduce, [builder.bitcast(ranks, _INTEGERS)]), _I64)


def _emit_load(builder: Any, address: Any) -> Any:
    return builder.sitofp(builder.load(builder.inttoptr(address, _INTEGERS.as_pointer()), align=4), FLOATS)


def _emit_gather(builder: Any, address: Any, indices: Any, shift: Any, mask: Any) -> Any:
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


for _name, _instruction in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    for _prefix in "", "i":
        _register(getattr(operator, _prefix + _name), VECTOR, (VECTOR, VECTOR), getattr(ir.IRBuilder, _instruction))
for _name, _symbol in ("lt", "<"), ("le", "<="), ("eq", "=="), ("ne", "!="), ("ge", ">="), ("gt", ">"):
    _register(getattr(operator, _name), MASK, (VECTOR, VECTOR), _emit_comparison(_symbol))
for _name in "and_", "or_":
    for _function in _name, f"i{_name[:-1]}":
        _register(getattr(operator, _function), MASK, (MASK, MASK), getattr(ir.IRBuilder, _name))
_register(operator.neg, VECTOR, (VECTOR,), ir.IRBuilder.fneg)
_register(operator.invert, MASK, (MASK,), lambda builder, mask: builder.xor(mask, _MASKS([-1] * WIDTH)))

Number = Vector | float


@_operation(VECTOR, (VECTOR,), lambda _builder, vector: vector)
def broadcast(value: Number) -> Vector:
    """A number in every lane."""
    raise NotImplementedError


@_operation(VECTOR, (), lambda _builder: FLOATS(list(map(float, range(WIDTH)))))
def lane_numbers() -> Vector:
    """0, 1, 2 and so on."""
    raise NotImplementedError


@_operation(VECTOR, (types.int64,), _emit_load)
def load_integers(address: int) -> Vector:
    """From consecutive `Int32` elements."""
    raise NotImplementedError


@_operation(VECTOR, (types.int64, VECTOR, types.int64, types.int64), _emit_gather)
def gather_field(address: int, indices: Vector, shift: int, mask: int) -> Vector:
    """`word >> shift & mask`, for the 32-bit word at each index of the array at that address. Nothing checks those."""
    raise NotImplementedError


@_operation(VECTOR, (MASK, VECTOR, VECTOR), lambda b, mask, yes, no: b.select(_to_flags(b, mask), yes, no))
def where(condition: Mask | bool, yes: Number, no: Number) -> Vector:
    raise NotImplementedError


@_operation(VECTOR, (VECTOR, VECTOR), _emit_extreme("<"))
def minimum(a: Number, b: Number) -> Vector:
    raise NotImplementedError


@_operation(VECTOR, (VECTOR, VECTOR), _emit_extreme(">"))
def maximum(a: Number, b: Number) -> Vector:
    raise NotImplementedError


@_operation(VECTOR, (VECTOR,), _llvm("fabs"))
def absolute(value: Number) -> Vector:
    raise NotImplementedError


@_operation(VECTOR, (VECTOR,), _llvm("sqrt"))
def sqrt(value: Number) -> Vector:
    raise NotImplementedError


@_operation(VECTOR, (VECTOR,), _llvm("floor"))
def floor(value: Number) -> Vector:
    raise NotImplementedError


@_operation(VECTOR, (VECTOR,), _llvm("ceil"))
def ceil(value: Number) -> Vector:
    raise NotImplementedError


@_operation(types.float64, (VECTOR,), _emit_reduction(ir.IRBuilder.fadd))
def total(vector: Vector) -> float:
    raise NotImplementedError


@_operation(types.float64, (VECTOR,), _emit_reduction(_emit_extreme(">")))
def highest(vector: Vector) -> float:
    raise NotImplementedError


@_operation(types.float64, (VECTOR, types.int64), _emit_lane)
def at(vector: Vector, lane: int) -> float:
    """One lane's value. The lane wraps round, so a combatant's index finds it in its group."""
    raise NotImplementedError


@_operation(types.int64, (MASK,), lambda b, mask: b.zext(b.bitcast(_to_flags(b, mask), _BITS), _I64))
def bits_of(mask: Mask) -> int:
    """A bit for each lane, from the lowest."""
    raise NotImplementedError


@_operation(MASK, (types.int64,), lambda b, bits: _from_flags(b, b.bitcast(b.trunc(bits, _BITS), _FLAGS)))
def mask_of(bits: int) -> Mask:
    raise NotImplementedError


@_operation(VECTOR, (VECTOR, types.int64), _emit_ranks)
def ranks(scores: Vector, tag: int) -> Vector:
    """Scores of 0 or more, with their lowest bits replaced so that each tells its lane and a tag below `MAX_TAG`.

    Ranks order as the scores do, to three figures. Among equals the lowest tag and lane come out highest.
    """
    raise NotImplementedError


@_operation(types.int64, (VECTOR,), _emit_top_rank)
def top_rank(ranks: Vector) -> int:
    """The bits of the highest. Below `MIN_RANK`, its score was 0."""
    raise NotImplementedError


@inline
def tag_and_lane(rank: int) -> tuple[int, int]:
    return ~rank >> _LANE_BITS & MAX_TAG - 1, ~rank & WIDTH - 1


@inline
def best_lane(scores: Vector) -> tuple[float, int]:
    """The highest score, and the first lane that has it."""
    score = highest(scores)
    return score, lowest_bit(bits_of(scores == score) | 1 << WIDTH - 1)
