"""The decorators that hold numba's options, and the last step from its output to machine code.

Left alone, numba optimises each function and generates its machine code, and then does both again for every caller
up the chain. Here that work is done once, with the whole program in view. Should numba rename the two hooks used to
hold it back, the kernel would be slower but no less right.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from fracas_sim.kernel.machine import BUILT, WATCHED

F = TypeVar("F", bound=Callable[..., Any])

# The kernel never allocates and never divides by zero, so it needs neither reference counts nor Python's checks.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}


def rule(function: F) -> F:
    """For what runs in most turns. It is inlined, so the call costs nothing. Only the kernel can call it."""
    return _jitted(function, inline=True)


def rare(function: F) -> F:
    """For what runs less often. It stays out of line, which keeps the hot loop small and quick to compile."""
    return _jitted(function, inline=False)


def to_machine_code(entry: Callable[[int], int], symbol: str, machine: Any, *, features: int, watched: bool) -> bytes:
    """An object file that exports a kernel function of one integer, and needs nothing from numba or Python."""
    jitted, signature = cast(Any, entry), (numba.int64,)
    jitted.compile(signature)
    module = llvm.parse_assembly(jitted.inspect_llvm(signature))
    module.link_in(llvm.parse_assembly(f"@{WATCHED} = constant i1 {int(watched)}\n@{BUILT} = constant i64 {features}"))
    for part in [*module.functions, *module.global_variables]:
        if not part.is_declaration:
            part.linkage = "internal"
    exported = module.get_function(jitted.overloads[signature].fndesc.mangled_name)
    exported.name, exported.linkage = symbol, "external"
    _inline_and_thread(module, machine)
    tuning = llvm.create_pipeline_tuning_options(speed_level=1 if watched else 3)
    tuning.loop_vectorization = tuning.slp_vectorization = not watched
    tuning.loop_interleaving = False  # Our loops are short.
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _inline_and_thread(module: Any, machine: Any) -> None:
    """Before the loops are reshaped, let each choice of an action jump straight to the code that applies it."""
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=0))
    manager = passes.getModulePassManager()
    manager.add_sroa_pass()
    manager.add_instruction_combine_pass()
    manager.add_simplify_cfg_pass()
    manager.add_jump_threading_pass(20)
    manager.run(module, passes)


def _jitted(function: F, *, inline: bool) -> F:
    jitted = numba.jit(function, forceinline=inline, pipeline_class=_Compiler, **_OPTIONS)
    resolve = jitted.get_call_template
    # Or numba would compile the function again for each constant that it is called with.
    jitted.get_call_template = lambda types, keywords: resolve(tuple(map(numba.types.unliteral, types)), keywords)
    return cast(F, jitted)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Keeps a function's code for linking into its callers, and generates none."""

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


class _Compiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
