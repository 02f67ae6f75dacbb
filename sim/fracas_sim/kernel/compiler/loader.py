"""Loads the kernel's machine code, and calls it.

Each call goes to the smallest build that has the scenario's features. A build is loaded when it is first needed, and
compiled then if the cache lacks it. So call `load` before any work that is timed, or that must start at once.
"""

import ctypes
import functools
import threading
from collections.abc import Callable, Sequence

import llvmlite.binding as llvm

from fracas_sim.kernel.builds import BUILDS, Build, build_for
from fracas_sim.kernel.compiler import link
from fracas_sim.kernel.compiler.program import Program
from fracas_sim.kernel.compiler.structs import address_of
from fracas_sim.kernel.model.enums import Feature, Status
from fracas_sim.kernel.model.state import Fight

# It takes a pointer for the result and the record's address, and returns whether a check failed.
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_int64)

_MAP = Feature.MAP.value
_program = functools.cache(Program)
_load_lock = threading.Lock()
_entry_points: dict[Build, Callable[..., int]] = {}
_jit_engines: list[object] = []  # They own the memory that holds the machine code.


def play(fight: Fight) -> Status:
    """Run the kernel on this record until it finishes or pauses. The GIL is released meanwhile."""
    entry_point, status = load_for(fight), ctypes.c_int64()
    if fight.setup.features & _MAP:
        fight.paths.tables = fight.map.tables.get()
    if entry_point(ctypes.byref(status), address_of(fight)):
        raise IndexError("the kernel failed a bounds check")
    return Status(status.value)


def load_for(fight: Fight) -> Callable[..., int]:
    """Load the one build that plays this record, and return its entry point."""
    if (build := build_for(fight)) not in _entry_points:
        load([build])
    return _entry_points[build]


def load(builds: Sequence[Build] = BUILDS) -> None:
    """Load these builds from the cache, or else compile them and log a warning that says so."""
    if not all(build in _entry_points for build in builds):
        with _load_lock:
            codes = _program().machine_code([build for build in builds if build not in _entry_points])
            _entry_points.update({build: load_object(code) for build, code in codes.items()})


def load_object(code: bytes) -> Callable[..., int]:
    """llvmlite's own memory manager keeps code and data together, as the small code model needs."""
    engine = llvm.create_mcjit_compiler(
        llvm.parse_assembly(""), link.host_machine(), use_lmm=link.uses_small_model() or None
    )
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _jit_engines.append(engine)
    return _SIGNATURE(engine.get_function_address(link.ENTRY_SYMBOL))
