"""Kernel functions call each other by our own convention, and Numba's functions by Numba's."""

from typing import Annotated

import numba
import pytest

from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.compiler.structs import Int64, record
from support.kernel_functions import compile_function


@record()
class Operands:
    a: Int64
    b: Int64
    table: Annotated[list[Int64], 3]


operands_at = pointer_to(Operands)


def arithmetic(mark):
    """The same source, as kernel functions or as plain Python."""

    @mark
    def parts(a, b, scale=3):
        return a > b, a / 4, (min(a, b) * scale, abs(a) ** (b & 3))

    @mark
    def combine(a, b):
        is_greater, quarter, (low, power) = parts(a, b)
        total = int(quarter**2) + parts(b, a, scale=5)[2][0]
        for step in range(a, b, 2):
            total += max(step, 0) if step % 3 else -step // 2
        return total + (low if is_greater else power)

    return combine


@pytest.mark.parametrize("mark", [inline, noinline])
def test_calls_with_defaults_keywords_tuples_and_built_ins_compute_what_python_does(mark):
    combine, expected = arithmetic(mark), arithmetic(lambda function: function)
    call = compile_function(noinline(lambda address: combine(operands_at(address).a, operands_at(address).b)))
    cases = [(a, b) for a in range(-9, 10, 3) for b in range(-8, 12)]
    assert [call(Operands(a, b)) for a, b in cases] == [expected(a, b) for a, b in cases]


def test_a_failed_bounds_check_stops_every_caller(monkeypatch):
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", 1)
    read = noinline(lambda operands: operands.table[operands.a])

    @inline
    def copy(operands):
        operands.b = read(operands)

    @noinline
    def entry(address):
        copy(operands_at(address))
        return operands_at(address).b

    call = compile_function(entry)
    assert call(Operands(2, 0, (5, 6, 7))) == 7
    for index in -1, 3:
        with pytest.raises(IndexError):
            call(operands := Operands(index, 9))
        assert operands.b == 9


def test_a_mistake_deep_in_the_calls_is_named():
    function = inline(lambda address: operands_at(address).misspelt)
    for _ in range(12):
        function = inline((lambda callee: lambda address: callee(address) + callee(address))(function))
    with pytest.raises(numba.TypingError, match="Unknown attribute 'misspelt'"):
        compile_function(function)


def test_a_result_that_may_be_none_is_refused():
    with pytest.raises(TypeError, match="returns None on only some paths"):
        compile_function(noinline(lambda address: address if address else None))


def test_python_cannot_call_a_kernel_function():
    with pytest.raises(TypeError, match="only other kernel functions can call"):
        inline(lambda number: number)(1)
