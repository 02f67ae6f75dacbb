"""Loads the compiled kernel and calls it.

numba turns the rules into machine code once. After that the code is loaded from the cache as it is, without importing
numba, which alone takes over a second.
"""

import ctypes
import logging
import os
import threading
from collections.abc import Callable
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from fracas_sim.kernel import cache
from fracas_sim.kernel.codes import Status
from fracas_sim.kernel.records import address_of
from fracas_sim.kernel.state import Fight

_SYMBOL = "fracas_play_fights"
# numba's convention: where to put the result, where to put an exception, the arguments; it returns 0 unless it raised.
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)

_log = logging.getLogger("fracas")
_loading = threading.Lock()
_builds: dict[bool, Callable[..., int]] = {}  # By whether events are wanted.
_linkers: list[object] = []  # They own the builds' memory.


def play(fight: Fight) -> Status:
    """Play on in this record, without the GIL."""
    load()
    status, exception = ctypes.c_int64(), ctypes.c_void_p()
    if _builds[fight.setup.watched](ctypes.byref(status), ctypes.byref(exception), address_of(fight)) != 0:
        raise IndexError("the kernel failed a bounds check")
    return Status(status.value)


def load() -> None:
    """Load the kernel from the cache, or else compile it and log a warning that says so."""
    if not _builds:
        with _loading:
            if not _builds:
                _builds.update({watched: _link(code) for watched, code in _machine_code().items()})


def _machine_code() -> dict[bool, bytes]:
    machine = _this_machine()
    settings = (
        machine.triple,
        llvm.get_host_cpu_name(),
        _features(),
        llvmlite.__version__,
        os.getenv("NUMBA_BOUNDSCHECK"),
    )
    stem = cache.stem_for(settings)
    files = {False: stem.with_suffix(".run"), True: stem.with_suffix(".replay")}
    builds = {watched: cache.read(file) for watched, file in files.items()}
    if all(builds.values()):
        return builds
    _log.warning("Compiling the fight kernel, which takes up to a minute. Later runs start at once.")
    from fracas_sim.kernel.entry import play_fights
    from fracas_sim.kernel.jit import to_machine_code

    builds = {watched: to_machine_code(play_fights, _SYMBOL, machine, watched=watched) for watched in files}
    try:
        for watched, file in files.items():
            cache.write(file, builds[watched])
    except OSError as error:
        _log.warning("The kernel cannot be kept (%s). Set FRACAS_CACHE_DIR to a folder that can be written.", error)
    return builds


def _link(code: bytes) -> Callable[..., int]:
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _this_machine())
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    _linkers.append(linker)
    return _SIGNATURE(linker.get_function_address(_SYMBOL))


def _this_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(llvm.get_host_cpu_name(), _features(), opt=3, reloc=relocation, jit=True)


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # Not every system can list them.
        return ""
