"""Gives each build's machine code: from the cache, or else by linking the bitcode that all the builds share.

The bitcode is cached too. So Numba, which takes a second to import and most of a first compile, runs only once.
"""

import importlib.metadata
import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import llvmlite
import llvmlite.binding as llvm

from fracas_sim.kernel import CannotCompile
from fracas_sim.kernel.builds import Build
from fracas_sim.kernel.compiler import cache, link

_BITCODE = "bitcode"  # Its file's suffix, where a build has its name.
_log = logging.getLogger("fracas")


class Program:
    """The kernel as its sources are now. It keeps the bitcode, so later builds match even if the sources change."""

    def __init__(self) -> None:
        self._stem, self._can_cache = cache.stem_for(_settings()), True
        self._bitcode = self._read(_BITCODE)
        self._is_announced = not self._bitcode  # The warning about Numba's step covers the linking that follows it.
        if not self._bitcode:
            self._bitcode = _compile_bitcode()
            self._write({_BITCODE: self._bitcode})

    def machine_code(self, builds: Sequence[Build]) -> dict[Build, bytes]:
        codes = {build: self._read(build.name) for build in builds}
        if missing := [build for build, code in codes.items() if not code]:
            if not self._is_announced:
                _log.warning("Compiling more of the fight kernel (%s).", ", ".join(build.name for build in missing))
            codes |= _link_builds(self._bitcode, missing)
            self._write({build.name: codes[build] for build in missing})
        self._is_announced = False
        return codes

    def _read(self, suffix: str) -> bytes:
        return cache.read(self._stem.with_suffix(f".{suffix}"))

    def _write(self, contents: dict[str, bytes]) -> None:
        try:
            for suffix, content in contents.items():
                cache.write(self._stem.with_suffix(f".{suffix}"), content)
            cache.evict(self._stem.parent)
        except OSError as error:
            if self._can_cache:
                _log.warning("The kernel cannot be cached (%s). Set FRACAS_CACHE_DIR to a writable folder.", error)
            self._can_cache = False


def _settings() -> tuple[object, ...]:
    """Everything besides the sources that affects the code."""
    return (
        link.host_machine().triple,
        llvm.get_host_cpu_name(),
        link.host_features(),
        llvmlite.__version__,
        importlib.metadata.version("numba"),  # Without importing it.
        os.getenv("NUMBA_BOUNDSCHECK"),
    )


def _compile_bitcode() -> bytes:
    import numba

    if numba.config.DISABLE_JIT:
        raise CannotCompile("the fight kernel cannot run as plain Python; unset NUMBA_DISABLE_JIT to compile it")
    _log.warning("Compiling the fight kernel, which takes under a minute. It is cached for later runs.")
    from fracas_sim.kernel.compiler.lowering import compile_to_bitcode
    from fracas_sim.kernel.entry import play_fights

    return compile_to_bitcode(play_fights)


def _link_builds(bitcode: bytes, builds: Sequence[Build]) -> dict[Build, bytes]:
    largest_first = builds[::-1]
    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            codes = pool.map(lambda b: link.link_in_subprocess(bitcode, b.features, b.logging), largest_first)
            return dict(zip(largest_first, codes, strict=True))
    except link.LinkInterrupted:  # Outside the main thread, this is the only sign of Ctrl-C.
        raise CannotCompile("compiling the fight kernel was interrupted") from None
    except link.LinkFailed as cause:
        _log.warning(
            "The kernel could not be linked in a subprocess: %s. It is linked in this process, without two tuning "
            "options, so fights may be slower. To try again, delete the kernel cache.",
            cause,
        )
    return {build: link.link(bitcode, build.features, build.logging) for build in builds}
