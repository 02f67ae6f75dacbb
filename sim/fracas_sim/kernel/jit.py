"""The decorators that hold numba's options, and the whole program that numba makes of them.

Left alone, numba links each function with all that it calls, optimises that and generates its machine code, and then
does it all again for every caller up the chain. Here numba only translates, and `link` does the rest once for
each build, with the whole program in view.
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

from fracas_sim.kernel.link import SYMBOL, this_machine

F = TypeVar("F", bound=Callable[..., Any])

# The kernel never allocates and never divides by zero, so it needs neither reference counts nor Python's checks.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
# For Python that the kernel does not use. They would find nothing to do, and take a fifth of the time.
_NEEDLESS_PASSES = {
    *("WithLifting", "InlineClosureLikes", "MakeFunctionToJitFunction", "InlineInlinables", "InlineOverloads"),
    *("FindLiterallyCalls", "LiteralUnroll", "LiteralPropagationSubPipelinePass", "RewriteDynamicRaises"),
    *("RewriteSemanticConstants", "DeadBranchPrune", "NopythonRewrites", "NoPythonSupportedFeatureValidation"),
}


def rule(function: F) -> F:
    """For what runs in most turns. It is inlined, so the call costs nothing. Only the kernel can call it."""
    return _jitted(function, inline=True)


def rare(function: F) -> F:
    """For what runs less often. It stays out of line, which keeps the hot loop small and quick to compile."""
    return _jitted(function, inline=False)


def whole_program(entry: Any) -> bytes:
    """Bitcode for `link`: a kernel function of one integer, and all that it needs, each tidied on its own."""
    with _no_collections():
        entry.compile((numba.int64,))
    compiled = entry.overloads[numba.int64,]
    libraries, modules = [compiled.library], []
    for library in libraries:
        if isinstance(library, _Library):
            modules += library.code
            libraries += [callee for callee in dict.fromkeys(library.callees) if callee not in libraries]
    modules += [library._get_module_for_linking() for library in libraries if not isinstance(library, _Library)]
    program = modules[0].clone()
    for module in modules[1:]:  # numba's own come last, because a link drops those of them that nothing calls yet.
        program.link_in(module, preserve=True)
    passes = llvm.create_pass_builder(this_machine(), llvm.create_pipeline_tuning_options(speed_level=1))
    tidy = passes.getFunctionPassManager()
    for function in program.functions:
        if not function.is_declaration:
            tidy.run(function, passes)
    program.get_function(compiled.fndesc.mangled_name).name = SYMBOL
    return bytes(program.as_bitcode())


@contextlib.contextmanager
def _no_collections() -> Iterator[None]:
    """Nearly all that numba makes stays in use, so looking for garbage meanwhile only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _jitted(function: F, *, inline: bool) -> F:
    jitted = numba.jit(function, forceinline=inline, pipeline_class=_Compiler, **_OPTIONS)
    resolve = jitted.get_call_template
    # Or numba would compile the function again for each constant that it is called with.
    jitted.get_call_template = lambda types, keywords: resolve(tuple(map(numba.types.unliteral, types)), keywords)
    return cast(F, jitted)


def _leave_results_unset(function: Any) -> None:
    """numba zeroes the place for each call's result, even on paths that never make the call. The callee fills it."""
    calls = [step.args for block in function.blocks for step in block.instructions if step.opname == "call"]
    places = {id(given[0]) for given in calls if len(given) > 1 and getattr(given[1], "name", "").startswith("excinfo")}
    for block in function.blocks:
        block.instructions[:] = [
            step for step in block.instructions if not (step.opname == "store" and id(step.operands[1]) in places)
        ]


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Sets a function's code and its callees aside. numba is left only the variable that it must write to."""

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
            _leave_results_unset(function)
        self.code.append(llvm.parse_assembly(str(module)))
        stand_in = self.create_ir_module(module.name)
        for name, variable in module.globals.items():
            if "NumbaEnv" in name:
                twin = ir.GlobalVariable(stand_in, variable.value_type, name)
                twin.linkage, twin.initializer = variable.linkage, variable.initializer
        super().add_ir_module(stand_in)

    def _optimize_final_module(self) -> None:
        """There is nothing in it to optimise."""


class _Compiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0].__name__ not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
