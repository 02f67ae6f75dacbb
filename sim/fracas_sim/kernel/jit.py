"""The decorators that hold numba's options.

Left alone, numba optimises each function and generates its machine code, and then does both again for every caller
up the chain. Rules are only ever linked into the one entry point, so that work is done once, there, with the whole
program in view. Should numba rename the hooks used for this, the kernel would be slower but no less right.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

F = TypeVar("F", bound=Callable[..., Any])

# The kernel never allocates and never divides by zero, so it needs neither reference counts nor Python's checks.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def rule(function: F) -> F:
    """For what runs in most turns. It is inlined, so the call costs nothing. Only the kernel can call it."""
    return _helper(function, inline=True)


def rare(function: F) -> F:
    """For what runs less often. It stays out of line, which keeps the hot loop small and quick to compile."""
    return _helper(function, inline=False)


def entry_point(function: Callable[..., Any]) -> Any:
    """For what Python calls."""
    return numba.njit(function, pipeline_class=_EntryCompiler, **_OPTIONS)


def _helper(function: F, *, inline: bool) -> F:
    helper = numba.njit(function, forceinline=inline, no_cpython_wrapper=True, pipeline_class=_RuleCompiler, **_OPTIONS)
    resolve = helper.get_call_template
    # Or numba would compile the function again for each constant that it is called with.
    helper.get_call_template = lambda types, keywords: resolve(tuple(map(numba.types.unliteral, types)), keywords)
    return cast(F, helper)


class _RuleLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Keeps its code for linking, and generates none."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for module, linkage in (self._shared_module, "linkonce_odr"), (self._final_module, "available_externally"):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class _EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Makes the rules private to itself, so that the optimiser can see that none of them raises."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = "internal"
        super()._optimize_final_module()


class _RuleCompiler(Compiler):  # type: ignore[misc]
    library_class: Any = _RuleLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _EntryCompiler(_RuleCompiler):
    library_class = _EntryLibrary
