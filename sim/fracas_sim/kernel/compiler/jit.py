"""Translates kernel functions from Python to LLVM bitcode, with Numba.

A kernel function is one marked `@inline` or `@noinline`. Python cannot call it: it is compiled as part of the entry
function that reaches it. The two decorators differ only in speed, and LLVM must obey both: they are not hints.

By default Numba links each function with all that it calls, optimises that and generates machine code, and then repeats
the work for every caller up the chain. Here `_Library` intercepts each function's IR before that happens, and `link`
does the rest once for each build, on the whole program. This relies on Numba's private classes.
"""

import contextlib
import gc
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from fracas_sim.kernel.compiler.link import ENTRY_SYMBOL, host_machine

F = TypeVar("F", bound=Callable[..., Any])

# The kernel never allocates and never divides by zero, so it needs neither reference counts nor Python's checks.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
# Numba passes for Python features that the kernel does not use. They would take a fifth of the time, and do nothing.
_SKIPPED_PASSES = {
    *("WithLifting", "InlineClosureLikes", "MakeFunctionToJitFunction", "InlineInlinables", "InlineOverloads"),
    *("FindLiterallyCalls", "LiteralUnroll", "LiteralPropagationSubPipelinePass", "RewriteDynamicRaises"),
    *("RewriteSemanticConstants", "DeadBranchPrune", "NopythonRewrites", "NoPythonSupportedFeatureValidation"),
}


def inline(function: F) -> F:
    """Mark a kernel function that runs in most turns. LLVM copies it into every caller, so the call costs nothing."""
    return _jit(function, inline=True)


def noinline(function: F) -> F:
    """Mark a kernel function that runs less often. It stays a call, to keep the hot loop small and quick to compile."""
    return _jit(function, inline=False)


def compile_to_bitcode(entry: Any) -> bytes:
    """One LLVM module with `entry`, which takes one integer, and all that it calls. Each is lightly optimised alone."""
    with _gc_disabled():
        entry.compile((numba.int64,))
    compiled = entry.overloads[numba.int64,]
    libraries, modules = [compiled.library], []
    for library in libraries:
        if isinstance(library, _Library):
            modules += library.code
            libraries += [callee for callee in dict.fromkeys(library.callees) if callee not in libraries]
    modules += [library._get_module_for_linking() for library in libraries if not isinstance(library, _Library)]
    program = modules[0].clone()
    for module in modules[1:]:  # Numba's own come last, because linking drops their functions that have no caller yet.
        program.link_in(module, preserve=True)
    passes = llvm.create_pass_builder(host_machine(), llvm.create_pipeline_tuning_options(speed_level=1))
    manager = passes.getFunctionPassManager()
    for function in program.functions:
        if not function.is_declaration:
            manager.run(function, passes)
    program.get_function(compiled.fndesc.mangled_name).name = ENTRY_SYMBOL
    return bytes(program.as_bitcode())


@contextlib.contextmanager
def _gc_disabled() -> Iterator[None]:
    """Nearly all that Numba allocates while compiling stays in use, so garbage collection would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _jit(function: F, *, inline: bool) -> F:
    jitted = numba.jit(function, forceinline=inline, pipeline_class=_Compiler, **_OPTIONS)
    resolve = jitted.get_call_template
    # Drop literal types, or Numba would compile the function again for each constant that it is called with.
    jitted.get_call_template = lambda types, keywords: resolve(tuple(map(numba.types.unliteral, types)), keywords)
    return cast(F, jitted)


def _remove_result_zeroing(function: Any) -> None:
    """Numba zeroes the stack slot for each call's result, even on paths without the call. The callee always sets it."""
    calls = [op.args for block in function.blocks for op in block.instructions if op.opname == "call"]
    slots = {id(args[0]) for args in calls if len(args) > 1 and getattr(args[1], "name", "").startswith("excinfo")}
    for block in function.blocks:
        block.instructions[:] = [
            op for op in block.instructions if op.opname != "store" or id(op.operands[1]) not in slots
        ]


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Collects a function's IR and its callees. Numba gets a stub module, with only the global that it writes to."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.code: list[Any] = []
        self.callees: list[Any] = []

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
            _remove_result_zeroing(function)
        self.code.append(llvm.parse_assembly(str(module)))
        stub = self.create_ir_module(module.name)
        for name, variable in module.globals.items():
            if "NumbaEnv" in name:
                copy = ir.GlobalVariable(stub, variable.value_type, name)
                copy.linkage, copy.initializer = variable.linkage, variable.initializer
        super().add_ir_module(stub)

    def _optimize_final_module(self) -> None:
        """The stub has nothing to optimise."""


class _Compiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0].__name__ not in _SKIPPED_PASSES]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
