"""Vector operations, against NumPy."""

from typing import Annotated

import numpy as np

from fracas_sim.kernel.compiler import vectors as v
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.compiler.structs import WIDTH, Vector, bytes_of, record
from support.kernel_functions import compile_function


@record()
class Sheet:
    rows: Annotated[list[Vector], 9]


sheet_at = pointer_to(Sheet)


@noinline
def fill_sheet(address):
    rows = sheet_at(address).rows
    a, b = rows[0], rows[1]
    rows[2] = (a + 3) * b - a / b
    rows[3] = v.where((a > b) & ~(a < 0) | (b == 2), v.sqrt(v.absolute(a)), -b)
    rows[4] = v.minimum(v.floor(a), 1) + v.maximum(v.ceil(b), v.lane_numbers())
    rows[5] = v.broadcast(v.total(v.floor(a)) + v.highest(b))
    rows[6] = v.broadcast(v.at(a, WIDTH + 3))
    rows[7] = v.broadcast(v.best_lane(b)[1])
    tag, lane = v.tag_and_lane(v.top_rank(v.maximum(v.ranks(b, 200), v.ranks(b, 7))))
    rows[8] = v.broadcast(100 * tag + lane)
    return v.bits_of((a > 0) | v.mask_of(5))


def test_every_operation_gives_exactly_what_numpy_does():
    fill, rng, lanes = compile_function(fill_sheet), np.random.default_rng(1), np.arange(WIDTH)
    for _ in range(50):
        sheet = Sheet()
        rows = np.frombuffer(bytes_of(sheet.rows), np.float32).reshape(-1, WIDTH)
        rows[0], rows[1] = rng.normal(0, 9, WIDTH), rng.integers(1, 9, WIDTH)  # The second has ties.
        a, b = rows[:2].copy()
        assert fill(sheet) == int(((a > 0) << lanes).sum()) | 5
        expected = [
            (a + 3) * b - a / b,
            np.where((a > b) & ~(a < 0) | (b == 2), np.sqrt(np.abs(a)), -b),
            np.minimum(np.floor(a), 1) + np.maximum(np.ceil(b), lanes),
            *(np.full(WIDTH, x) for x in (np.floor(a).sum() + b.max(), a[3], b.argmax(), 700 + b.argmax())),
        ]
        np.testing.assert_array_equal(rows[2:], expected)


@noinline
def fill_by_lane(address):
    rows = sheet_at(address).rows
    before = rows[0]
    v.set_at(rows[0], WIDTH + 2, v.at(rows[1], 5))
    rows[2] = v.broadcast(v.at(before, 2))
    rows[3] = v.pick(rows[0], 2)
    rows[4] = v.pick(rows[1], v.EACH)
    rows[5] = v.where(before > 0, rows[1], 0)
    rows[6] = v.where(before > 0, 0, rows[1])
    rows[7] = v.maximum(before, 0)
    rows[8] = v.minimum(before, 0)
    return 0


def test_lanes_of_fields_and_zeros_give_what_numpy_does_and_a_copy_keeps_its_value():
    sheet, rng = Sheet(), np.random.default_rng(2)
    rows = np.frombuffer(bytes_of(sheet.rows), np.float32).reshape(-1, WIDTH)
    rows[:2] = rng.normal(0, 9, (2, WIDTH))
    a, b = rows[:2].copy()
    compile_function(fill_by_lane)(sheet)
    changed = np.where(np.arange(WIDTH) == 2, b[5], a)
    picked = [np.full(WIDTH, a[2]), np.full(WIDTH, b[5]), b]
    with_zeros = [np.where(a > 0, b, 0), np.where(a > 0, 0, b), np.maximum(a, 0), np.minimum(a, 0)]
    np.testing.assert_array_equal(rows, [changed, b, *picked, *with_zeros])
