"""Loads the kernel's machine code, compiling it if the cache has none, and calls it.

There are several builds of the one source, each with a different set of features compiled in. All are loaded, and each
call goes to the smallest one that has the scenario's features. Loading cached code needs only llvmlite, so Numba, which
takes over a second to import, is imported only to compile.
"""

import ctypes
import functools
import importlib.metadata
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import llvmlite
import llvmlite.binding as llvm

from fracas_sim.kernel import CannotCompile
from fracas_sim.kernel.compiler import cache, link
from fracas_sim.kernel.compiler.structs import address_of
from fracas_sim.kernel.model.enums import Feature, Status
from fracas_sim.kernel.model.state import Fight

# It takes a pointer for the result and the record's address, and returns whether a check failed.
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_int64)


class Build(NamedTuple):
    name: str
    features: int  # The `Feature` bits that it supports.
    logging: bool


_TACTICS_FEATURES = Feature.MANOEUVRES | Feature.LOOKAHEAD | Feature.VALUES
_GAMES_FEATURES = Feature.ACTIONS | Feature.TO_HIT | Feature.GRIT | Feature.WOUNDS | Feature.LUCK
_GAMES_FEATURES |= Feature.ABILITIES | Feature.BLASTS | Feature.ITEM_TESTS
_STAT_BLOCK_FEATURES = Feature.WEAPON_LIMITS | Feature.MEMBER_ACTIONS | Feature.DAMAGE_TYPES | Feature.ARMOUR_BONUS
_STAT_BLOCK_FEATURES |= Feature.ARRIVALS | Feature.REACTIONS | Feature.PLOT_POINTS | Feature.MORALE
BUILDS = (  # Smallest first.
    Build("plain", Feature.CROWD.value, logging=False),
    Build("tactics", _TACTICS_FEATURES | Feature.CROWD, logging=False),
    Build("games", _TACTICS_FEATURES | _GAMES_FEATURES, logging=False),
    Build("stat_blocks", _TACTICS_FEATURES | _GAMES_FEATURES | _STAT_BLOCK_FEATURES, logging=False),
    Build("full", Feature.ANY | Feature.CROWD | Feature.STOP, logging=False),
    Build("replay", Feature.ANY | Feature.CROWD, logging=True),
)

_MAP = Feature.MAP.value
_log = logging.getLogger("fracas")
_load_lock = threading.Lock()
_entry_points: dict[Build, Callable[..., int]] = {}
_jit_engines: list[object] = []  # They own the memory that holds the machine code.


def play(fight: Fight) -> Status:
    """Run the kernel on this record until it finishes or pauses. The GIL is released meanwhile."""
    load()
    if fight.setup.features & _MAP:
        fight.paths.tables = fight.map.tables.get()
    status = ctypes.c_int64()
    if _entry_points[build_for(fight)](ctypes.byref(status), address_of(fight)):
        raise IndexError("the kernel failed a bounds check")
    return Status(status.value)


def build_for(fight: Fight) -> Build:
    return _smallest_build(fight.setup.features, len(fight.log) > 0)


@functools.cache
def _smallest_build(features: int, logs_events: bool) -> Build:
    return next(build for build in BUILDS if build.logging == logs_events and not features & ~build.features)


def load() -> None:
    """Load the kernel from the cache, or else compile it and log a warning that says so."""
    if not _entry_points:
        with _load_lock:
            if not _entry_points:
                _entry_points.update({build: load_object(code) for build, code in _machine_code().items()})


def _machine_code() -> dict[Build, bytes]:
    settings = (
        link.host_machine().triple,
        llvm.get_host_cpu_name(),
        link.host_features(),
        llvmlite.__version__,
        importlib.metadata.version("numba"),  # Without importing it.
        os.getenv("NUMBA_BOUNDSCHECK"),
    )
    stem = cache.stem_for(settings)
    files = {build: stem.with_suffix(f".{build.name}") for build in BUILDS}
    builds = {build: cache.read(file) for build, file in files.items()}
    if all(builds.values()):
        return builds
    builds = _compile()
    try:
        for build, file in files.items():
            cache.write(file, builds[build])
        cache.evict(stem.parent)
    except OSError as error:
        _log.warning("The kernel cannot be cached (%s). Set FRACAS_CACHE_DIR to a writable folder.", error)
    return builds


def _compile() -> dict[Build, bytes]:
    import numba

    if numba.config.DISABLE_JIT:
        raise CannotCompile("the fight kernel cannot run as plain Python; unset NUMBA_DISABLE_JIT to compile it")
    _log.warning("Compiling the fight kernel, which takes under a minute. Later runs start at once.")
    from fracas_sim.kernel.compiler.lowering import compile_to_bitcode
    from fracas_sim.kernel.entry import play_fights

    return _link_builds(compile_to_bitcode(play_fights))


def _link_builds(bitcode: bytes) -> dict[Build, bytes]:
    largest_first = BUILDS[::-1]
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            codes = pool.map(lambda b: link.link_in_subprocess(bitcode, b.features, b.logging), largest_first)
            return dict(zip(largest_first, codes, strict=True))
    except link.LinkFailed as cause:
        _log.warning(
            "The kernel could not be linked in a subprocess: %s. It is linked in this process, without two tuning "
            "options, so fights may be slower. To try again, delete the kernel cache.",
            cause,
        )
    return {build: link.link(bitcode, build.features, build.logging) for build in BUILDS}


def load_object(code: bytes) -> Callable[..., int]:
    """llvmlite's own memory manager keeps code and data together, as the small code model needs."""
    engine = llvm.create_mcjit_compiler(
        llvm.parse_assembly(""), link.host_machine(), use_lmm=link.uses_small_model() or None
    )
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _jit_engines.append(engine)
    return _SIGNATURE(engine.get_function_address(link.ENTRY_SYMBOL))
