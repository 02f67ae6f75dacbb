"""Operations on a `Vector`, which holds one 32-bit float for each of `WIDTH` lanes. Only kernel functions can use them.

They read as NumPy's do: operators work lane by lane, a number stands for itself in every lane, and a comparison gives
a `Mask`. Each is one instruction, or a few on a processor with narrower registers. All are exactly rounded, and `total`
adds in a fixed order, so results do not depend on the machine.
"""

import operator
from typing import Final

from llvmlite import ir
from numba import types

from fracas_sim.kernel.compiler import vector_ir
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import WIDTH, Mask, Vector
from fracas_sim.kernel.compiler.vector_ir import FLOATS, LANE_BITS, MASK, VECTOR, operation

EACH: Final = vector_ir.EACH
MAX_TAG: Final = vector_ir.MAX_TAG
MIN_RANK: Final = vector_ir.MIN_RANK

for _name, _instruction in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    for _prefix in "", "i":
        vector_ir.register(
            getattr(operator, _prefix + _name), VECTOR, (VECTOR, VECTOR), getattr(ir.IRBuilder, _instruction)
        )
for _name, _symbol in ("lt", "<"), ("le", "<="), ("eq", "=="), ("ne", "!="), ("ge", ">="), ("gt", ">"):
    vector_ir.register(getattr(operator, _name), MASK, (VECTOR, VECTOR), vector_ir.emit_comparison(_symbol))
for _name in "and_", "or_":
    for _function in _name, f"i{_name[:-1]}":
        vector_ir.register(getattr(operator, _function), MASK, (MASK, MASK), getattr(ir.IRBuilder, _name))
vector_ir.register(operator.neg, VECTOR, (VECTOR,), ir.IRBuilder.fneg)
vector_ir.register(operator.invert, MASK, (MASK,), vector_ir.emit_not)

Number = Vector | float


@operation(VECTOR, (VECTOR,), lambda _builder, vector: vector)
def broadcast(value: Number) -> Vector:
    """A number in every lane."""
    raise NotImplementedError


@operation(VECTOR, (), lambda _builder: FLOATS(list(map(float, range(WIDTH)))))
def lane_numbers() -> Vector:
    """0, 1, 2 and so on."""
    raise NotImplementedError


@operation(VECTOR, (types.int64,), vector_ir.emit_load)
def load_integers(address: int) -> Vector:
    """From consecutive `Int32` elements."""
    raise NotImplementedError


@operation(VECTOR, (types.int64, VECTOR, types.int64, types.int64), vector_ir.emit_gather)
def gather_field(address: int, indices: Vector, shift: int, mask: int) -> Vector:
    """`word >> shift & mask`, for the 32-bit word at each index of the array at that address. Nothing checks those."""
    raise NotImplementedError


@operation(VECTOR, (MASK, VECTOR, VECTOR), vector_ir.emit_where)
def where(condition: Mask | bool, yes: Number, no: Number) -> Vector:
    raise NotImplementedError


@operation(VECTOR, (VECTOR, VECTOR), vector_ir.emit_extreme("<"))
def minimum(a: Number, b: Number) -> Vector:
    raise NotImplementedError


@operation(VECTOR, (VECTOR, VECTOR), vector_ir.emit_extreme(">"))
def maximum(a: Number, b: Number) -> Vector:
    raise NotImplementedError


@operation(VECTOR, (VECTOR,), vector_ir.emit_intrinsic("fabs"))
def absolute(value: Number) -> Vector:
    raise NotImplementedError


@operation(VECTOR, (VECTOR,), vector_ir.emit_intrinsic("sqrt"))
def sqrt(value: Number) -> Vector:
    raise NotImplementedError


@operation(VECTOR, (VECTOR,), vector_ir.emit_intrinsic("floor"))
def floor(value: Number) -> Vector:
    raise NotImplementedError


@operation(VECTOR, (VECTOR,), vector_ir.emit_intrinsic("ceil"))
def ceil(value: Number) -> Vector:
    raise NotImplementedError


@operation(types.float64, (VECTOR,), vector_ir.emit_reduction(ir.IRBuilder.fadd))
def total(vector: Vector) -> float:
    raise NotImplementedError


@operation(types.float64, (VECTOR,), vector_ir.emit_reduction(vector_ir.emit_extreme(">")))
def highest(vector: Vector) -> float:
    raise NotImplementedError


@operation(types.float64, (VECTOR, types.int64), vector_ir.emit_lane)
def at(vector: Vector, lane: int) -> float:
    """One lane's value. The lane wraps round, so a combatant's index finds it in its group."""
    raise NotImplementedError


@operation(types.none, (VECTOR, types.int64, types.float32), vector_ir.emit_set_lane)
def set_at(field: Vector, lane: int, value: float) -> None:
    """Store one lane of a record's field, as in `set_at(group.health, index, 0)`. The lane wraps round."""
    raise NotImplementedError


@operation(VECTOR, (VECTOR, types.int64), vector_ir.emit_pick)
def pick(vector: Vector, lane: int) -> Vector:
    """That lane's value in every lane, or with `EACH` the vector itself."""
    raise NotImplementedError


@operation(types.int64, (MASK,), vector_ir.emit_bits)
def bits_of(mask: Mask) -> int:
    """A bit for each lane, from the lowest."""
    raise NotImplementedError


@operation(MASK, (types.int64,), vector_ir.emit_mask)
def mask_of(bits: int) -> Mask:
    raise NotImplementedError


@operation(VECTOR, (VECTOR, types.int64), vector_ir.emit_ranks)
def ranks(scores: Vector, tag: int) -> Vector:
    """Scores of 0 or more, with their lowest bits replaced so that each tells its lane and a tag below `MAX_TAG`.

    Ranks order as the scores do, to three figures. Among equals the lowest tag and lane come out highest.
    """
    raise NotImplementedError


@operation(types.int64, (VECTOR,), vector_ir.emit_top_rank)
def top_rank(ranks: Vector) -> int:
    """The bits of the highest. Below `MIN_RANK`, its score was 0."""
    raise NotImplementedError


@inline
def tag_and_lane(rank: int) -> tuple[int, int]:
    return ~rank >> LANE_BITS & MAX_TAG - 1, ~rank & WIDTH - 1


@inline
def best_lane(scores: Vector) -> tuple[float, int]:
    """The highest score, and the first lane that has it."""
    score = highest(scores)
    return score, lowest_bit(bits_of(scores == score) | 1 << WIDTH - 1)
