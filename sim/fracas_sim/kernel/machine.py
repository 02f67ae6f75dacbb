"""A few processor instructions that numba has no Python spelling for."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fracas_sim.kernel.link import BUILT, WATCHED

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# numba turns a mix of uint64 and int64 into a float without a word, so random bits are always cast.
bits = cast(Callable[[int], int], np.uint64)
long = cast(Callable[[int], int], np.int64)
int32 = cast(Callable[[int], int], np.int32)

_I1, _I8, _I64, _I128 = map(ir.IntType, (1, 8, 64, 128))


class _instruction:
    """Let `build`, which gives a signature and a code generator, implement the function declared below it."""

    def __init__(self, build: Callable[..., Any]) -> None:
        self._build = build

    def __call__(self, _declaration: F) -> F:
        return cast(F, intrinsic(self._build))


def _wide_product(_typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.mul(*(builder.zext(value, _I128) for value in values))
        words = [builder.trunc(word, _I64) for word in (builder.lshr(product, _I128(64)), product)]
        return context.make_tuple(builder, signature.return_type, words)

    return types.UniTuple(types.uint64, 2)(types.uint64, types.uint64), emit


@_instruction(_wide_product)
def wide_product(a: int, b: int) -> tuple[int, int]:
    """The high and low 64 bits of an unsigned product."""
    return divmod(a * b, 2**64)


def _pick(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        choice = builder.select(*values)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    result = typing.unify_types(types.unliteral(yes), types.unliteral(no))
    return result(types.boolean, result, result), emit


@_instruction(_pick)
def pick(condition: bool, yes: T, no: T) -> T:
    """A choice without a branch, for conditions that hang on the dice: a wrong guess costs about 20 cycles."""
    return yes if condition else no


def _unlikely(_typing: Any, condition: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_I1, [_I1, _I1]), "llvm.expect.i1")
        return builder.call(expect, [values[0], _I1(0)])

    return types.boolean(types.boolean), emit


@_instruction(_unlikely)
def unlikely(condition: bool) -> bool:
    """The condition, with a hint to keep what it guards off the hot path."""
    return condition


def _as_one(_typing: Any, condition: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        # The optimiser cannot see through assembly, even where there is none.
        hidden = builder.asm(ir.FunctionType(_I8, [_I8]), "", "=r,0", [builder.zext(values[0], _I8)], side_effect=False)
        hidden.attributes.add("readnone")
        return builder.icmp_unsigned("!=", hidden, _I8(0))

    return types.boolean(types.boolean), emit


@_instruction(_as_one)
def as_one(condition: bool) -> bool:
    """The condition, tested with one branch. For one that is easier to guess than its parts."""
    return condition


def _lowest_bit(_typing: Any, mask: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], _I1(0))

    return types.int64(types.int64), emit


@_instruction(_lowest_bit)
def lowest_bit(mask: int) -> int:
    """The place of the lowest bit that is set."""
    return (mask & -mask).bit_length() - 1


def _constant_of_the_build(name: str, kind: Any) -> Callable[..., Any]:
    """Reads a global that is given its value only as a build is linked."""

    def emit(_context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        if name not in builder.module.globals:
            constant = ir.GlobalVariable(builder.module, kind, name)
            constant.linkage, constant.initializer = "weak", kind(1)
        return builder.load(builder.module.globals[name])

    return emit


def _watched(_typing: Any) -> Any:
    return types.boolean(), _constant_of_the_build(WATCHED, _I1)


@_instruction(_watched)
def watched() -> bool:
    """Whether events are wanted. In each build of the kernel this is a constant."""
    return True


def _built(_typing: Any) -> Any:
    return types.int64(), _constant_of_the_build(BUILT, _I64)


@_instruction(_built)
def built() -> int:
    """The features that this build of the kernel can play."""
    return -1


def _quotient(_typing: Any, a: Any, b: Any) -> Any:
    return types.int64(types.int64, types.int64), lambda _context, builder, _signature, values: builder.udiv(*values)


@_instruction(_quotient)
def quotient(a: int, b: int) -> int:
    """`a // b` for `a` of 0 or more and `b` of 1 or more, with no tests for the other cases."""
    return a // b


def _ordinal(_typing: Any, figure: Any) -> Any:
    return types.int64(types.float64), lambda _context, builder, _signature, values: builder.bitcast(*values, _I64)


@_instruction(_ordinal)
def ordinal(figure: float) -> int:
    """Its bits, which for positive figures sort as they do. A choice among integers needs no branch."""
    return int(np.float64(figure).view(np.int64))
