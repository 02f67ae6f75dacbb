"""Operations that Numba has no Python syntax for. Only kernel functions can call them.

Each call is replaced by the LLVM instructions that its decorator emits. The Python body never runs: it is there for
mypy, and to show what the operation computes.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fracas_sim.kernel.compiler.link import FEATURES_SYMBOL, LOGGING_SYMBOL

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# Numba silently turns a mix of uint64 and int64 into a float, so always cast whatever meets random bits.
u64 = cast(Callable[[int], int], np.uint64)
i64 = cast(Callable[[int], int], np.int64)
i32 = cast(Callable[[int], int], np.int32)
f32 = cast(Callable[[float], float], np.float32)  # To round as a `Vector` does.

_I1, _I8, _I64, _I128 = map(ir.IntType, (1, 8, 64, 128))


def _intrinsic(signature: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    """Implement a function by `emit(builder, *arguments)`. `signature` is Numba's, or a function that infers one."""

    def decorate(declaration: F) -> F:
        def resolve(typing: Any, *arguments: Any) -> Any:
            inferred = signature(typing, *arguments) if callable(signature) else signature
            return inferred, lambda _context, builder, _signature, values: emit(builder, *values)

        # Numba binds a call's arguments to the parameters of `resolve`, so these must be the declared ones.
        names = "typing", *inspect.signature(declaration).parameters
        parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
        cast(Any, resolve).__signature__, resolve.__name__ = inspect.Signature(parameters), declaration.__name__
        return cast(F, intrinsic(resolve))

    return decorate


def _emit_wide_product(builder: Any, a: Any, b: Any) -> Any:
    product = builder.mul(builder.zext(a, _I128), builder.zext(b, _I128))
    high = builder.lshr(product, _I128(64))
    return cgutils.pack_array(builder, [builder.trunc(high, _I64), builder.trunc(product, _I64)])


@_intrinsic(types.UniTuple(types.uint64, 2)(types.uint64, types.uint64), _emit_wide_product)
def wide_product(a: int, b: int) -> tuple[int, int]:
    """The high and low 64 bits of an unsigned product."""
    return divmod(a * b, 2**64)


def _select_signature(typing: Any, _condition: Any, yes: Any, no: Any) -> Any:
    result = typing.unify_types(types.unliteral(yes), types.unliteral(no))
    return result(types.boolean, result, result)


def _emit_select(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
    choice = builder.select(condition, yes, no)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


@_intrinsic(_select_signature, _emit_select)
def select(condition: bool, yes: T, no: T) -> T:
    """A choice without a branch, for conditions that depend on the dice. A misprediction costs about 20 cycles."""
    return yes if condition else no


def _emit_unlikely(builder: Any, condition: Any) -> Any:
    expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_I1, [_I1, _I1]), "llvm.expect.i1")
    return builder.call(expect, [condition, _I1(0)])


@_intrinsic(types.boolean(types.boolean), _emit_unlikely)
def unlikely(condition: bool) -> bool:
    """The condition, with a hint to keep the code that it guards off the hot path."""
    return condition


def _emit_single_branch(builder: Any, condition: Any) -> Any:
    # The optimiser cannot see through inline assembly, even if it is empty, so it cannot split the condition.
    opaque = builder.asm(ir.FunctionType(_I8, [_I8]), "", "=r,0", [builder.zext(condition, _I8)], side_effect=False)
    opaque.attributes.add("readnone")
    return builder.icmp_unsigned("!=", opaque, _I8(0))


@_intrinsic(types.boolean(types.boolean), _emit_single_branch)
def single_branch(condition: bool) -> bool:
    """The whole condition, tested with one branch. For one that the CPU predicts better than it does its parts."""
    return condition


@_intrinsic(types.int64(types.int64), lambda builder, mask: builder.cttz(mask, _I1(0)))
def lowest_bit(mask: int) -> int:
    """The index of the lowest bit that is set."""
    return (mask & -mask).bit_length() - 1


def _load_link_time_constant(builder: Any, name: str, kind: Any) -> Any:
    """The global is weak, so the value that `link` defines for each build replaces this placeholder."""
    if name not in builder.module.globals:
        constant = ir.GlobalVariable(builder.module, kind, name)
        constant.linkage, constant.initializer = "weak", kind(1)
    return builder.load(builder.module.globals[name])


@_intrinsic(types.boolean(), lambda builder: _load_link_time_constant(builder, LOGGING_SYMBOL, _I1))
def logging_enabled() -> bool:
    """Whether this build logs events. It is a constant in each build."""
    return True


@_intrinsic(types.int64(), lambda builder: _load_link_time_constant(builder, FEATURES_SYMBOL, _I64))
def build_features() -> int:
    """The `Feature` bits that this build supports. It is a constant in each build."""
    return -1


@_intrinsic(types.int64(types.int64, types.int64), lambda builder, a, b: builder.udiv(a, b))
def unsigned_div(a: int, b: int) -> int:
    """`a // b` for `a` of 0 or more and `b` of 1 or more, with no checks for the other cases."""
    return a // b


def _emit_copy_memory(builder: Any, destination: Any, source: Any, byte_count: Any) -> None:
    pointers = [builder.inttoptr(address, _I8.as_pointer()) for address in (destination, source)]
    cgutils.raw_memcpy(builder, *pointers, byte_count, 1)


@_intrinsic(types.none(types.int64, types.int64, types.int64), _emit_copy_memory)
def copy_memory(destination: int, source: int, byte_count: int) -> None:
    """C's `memcpy` between two addresses. The ranges must not overlap."""


def _emit_prefetch(builder: Any, address: Any) -> None:
    word, pointer = ir.IntType(32), builder.inttoptr(address, _I8.as_pointer())
    kind = ir.FunctionType(ir.VoidType(), [pointer.type, word, word, word])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [pointer, word(0), word(2), word(1)])  # To be read, into the second-level cache, as data.


@_intrinsic(types.none(types.int64), _emit_prefetch)
def prefetch(address: int) -> None:
    """Start to load the cache line at that address. It changes nothing, and any address is safe."""
