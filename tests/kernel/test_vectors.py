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
