"""Loads the compiled kernel and calls it.

numba turns the rules into machine code once. After that the code is loaded from the cache as it is, without importing
numba, which alone takes over a second.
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

from fracas_sim.kernel import CannotCompile, cache
from fracas_sim.kernel.codes import Feature, Status
from fracas_sim.kernel.link import SYMBOL, LinkFailed, host_features, link, link_apart, this_machine
from fracas_sim.kernel.records import address_of
from fracas_sim.kernel.state import Fight

# numba's convention: where to put the result, where to put an exception, the arguments; it returns 0 unless it raised.
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)


class Build(NamedTuple):
    """The one source is linked several times. A build holds no code for a feature that it leaves out."""

    name: str
    features: int
    watched: bool


_TACTICS = Feature.MANOEUVRES | Feature.LOOKAHEAD | Feature.VALUES
_GAMES = Feature.ACTIONS | Feature.TO_HIT | Feature.GRIT | Feature.WOUNDS | Feature.LUCK
BUILDS = (
    Build("plain", 0, watched=False),
    Build("tactics", _TACTICS, watched=False),
    Build("games", _TACTICS | _GAMES, watched=False),
    Build("full", Feature.ANY | Feature.STOP, watched=False),
    Build("replay", Feature.ANY.value, watched=True),
)

_log = logging.getLogger("fracas")
_loading = threading.Lock()
_builds: dict[Build, Callable[..., int]] = {}
_linkers: list[object] = []  # They own the builds' memory.


def play(fight: Fight) -> Status:
    """Play on in this record, without the GIL."""
    load()
    status, exception = ctypes.c_int64(), ctypes.c_void_p()
    if _builds[build_for(fight)](ctypes.byref(status), ctypes.byref(exception), address_of(fight)) != 0:
        raise IndexError("the kernel failed a bounds check")
    return Status(status.value)


def build_for(fight: Fight) -> Build:
    """The leanest that can play it."""
    return _leanest_build(fight.setup.features, len(fight.log) > 0)


@functools.cache
def _leanest_build(features: int, watched: bool) -> Build:
    return next(build for build in BUILDS if build.watched == watched and not features & ~build.features)


def load() -> None:
    """Load the kernel from the cache, or else compile it and log a warning that says so."""
    if not _builds:
        with _loading:
            if not _builds:
                _builds.update({build: _load_object(code) for build, code in _machine_code().items()})


def _machine_code() -> dict[Build, bytes]:
    machine = this_machine()
    settings = (
        machine.triple,
        llvm.get_host_cpu_name(),
        host_features(),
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
        _log.warning("The kernel cannot be kept (%s). Set FRACAS_CACHE_DIR to a folder that can be written.", error)
    return builds


def _compile() -> dict[Build, bytes]:
    import numba

    if numba.config.DISABLE_JIT:
        raise CannotCompile(
            "the fight kernel cannot run as plain Python; unset NUMBA_DISABLE_JIT so that it can compile"
        )
    _log.warning("Compiling the fight kernel, which takes up to a minute. Later runs start at once.")
    from fracas_sim.kernel.entry import play_fights
    from fracas_sim.kernel.jit import whole_program

    return _link_builds(whole_program(play_fights))


def _link_builds(program: bytes) -> dict[Build, bytes]:
    largest_first = BUILDS[::-1]
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            codes = pool.map(lambda build: link_apart(program, build.features, build.watched), largest_first)
            return dict(zip(largest_first, codes, strict=True))
    except LinkFailed as cause:
        _log.warning(
            "The kernel could not be linked in a process of its own: %s. It is linked in this one, without two tuning "
            "options, so fights may be slower. To try again, delete the kernel cache.",
            cause,
        )
    return {build: link(program, build.features, build.watched) for build in BUILDS}


def _load_object(code: bytes) -> Callable[..., int]:
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), this_machine())
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    _linkers.append(linker)
    return _SIGNATURE(linker.get_function_address(SYMBOL))
