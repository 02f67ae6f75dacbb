"""The compiler's own parts, apart from the rules."""

from typing import Annotated

from fracas_sim.kernel.compiler.intrinsics import copy_memory
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.compiler.structs import Int64, record
from support.kernel_functions import compile_function


@record()
class Numbers:
    values: Annotated[list[Int64], 6]


numbers_at = pointer_to(Numbers)


def test_copy_memory_is_ordered_with_the_reads_and_writes_of_fields_around_it():
    @noinline
    def copy_two(address):
        values = numbers_at(address).values
        values[0], values[3] = 7, 8
        copy_memory(address + 24, address, 16)
        return values[3]

    numbers = Numbers()
    numbers.values[:] = range(6)
    assert compile_function(copy_two)(numbers) == 7
    assert list(numbers.values) == [7, 1, 2, 7, 1, 5]
