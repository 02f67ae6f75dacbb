"""Marks kernel functions, and has Numba infer their types.

A kernel function is one marked `@inline` or `@noinline`. Python cannot call it: it is compiled as part of the entry
function that reaches it. The two decorators differ only in speed, and LLVM must obey both: they are not hints.

By default Numba takes each function through many passes, links it with all that it calls, optimises that and generates
machine code, and then repeats the work for every caller. Here it runs only the passes that the kernel needs, and stops
once the types are known. `lowering` and `link` do the rest, on the whole program. This relies on Numba's private API.
"""

import copy
import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from numba import types
from numba.core import bytecode, interpreter, ir_utils, ssa, transforms, typing
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.rewrites.static_binop import DetectStaticBinops
from numba.core.rewrites.static_getitem import RewriteConstGetitems
from numba.core.typed_passes import PreLowerStripPhis, type_inference_stage

F = TypeVar("F", bound=Callable[..., Any])


def inline(function: F) -> F:
    """Mark a kernel function that runs in most turns. LLVM copies it into every caller, so the call costs nothing."""
    return cast(F, KernelFunction(function, targetoptions={"forceinline": True}))


def noinline(function: F) -> F:
    """Mark a kernel function that runs less often. It stays a call, to keep the hot loop small and quick to compile."""
    return cast(F, KernelFunction(function, targetoptions={"forceinline": False}))


class TypedFunction(NamedTuple):
    """A kernel function in Numba's IR, with the types that follow from those of its arguments."""

    func_ir: Any
    signature: Any
    variable_types: Any
    call_signatures: Any
    is_inline: bool


class KernelFunction(CPUDispatcher):  # type: ignore[misc]
    """A Numba function whose `overloads` hold a `TypedFunction` for each tuple of argument types, and no code."""

    def __call__(self, *_arguments: Any) -> Any:
        raise TypeError(f"{self.__name__} is a kernel function, which only other kernel functions can call")

    def compile(self, argument_types: tuple[Any, ...]) -> TypedFunction:
        if argument_types not in self.overloads:
            func_ir = _translate_bytecode(self.py_func)
            inferred = type_inference_stage(typing_context(), self.targetctx, func_ir, argument_types, None)
            if isinstance(inferred.return_type, types.Optional):
                raise TypeError(f"the kernel function {self.__name__} returns None on only some paths")
            self.overloads[argument_types] = TypedFunction(
                PreLowerStripPhis()._strip_phi_nodes(func_ir),
                typing.signature(inferred.return_type, *argument_types),
                inferred.typemap,
                inferred.calltypes,
                self.targetoptions["forceinline"],
            )
        return cast(TypedFunction, self.overloads[argument_types])

    def get_call_template(self, argument_types: Any, keywords: Any) -> Any:
        # Drop literal types, or Numba would compile the function again for each constant that it is called with.
        parameters, folded = self.fold_argument_types(tuple(map(types.unliteral, argument_types)), keywords)
        signature = self.compile(tuple(folded)).signature
        return typing.make_concrete_template(self.__name__, self.__name__, [signature]), parameters, folded, {}

    def _make_finalizer(self) -> Callable[[], None]:
        return lambda: None  # There is no machine code to free.


def _translate_bytecode(function: Any) -> Any:
    """Numba's IR in SSA form, with constant exponents and tuple indices marked as such."""
    identity = bytecode.FunctionIdentity.from_function(function)
    func_ir = interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity))
    if len(func_ir.blocks) > 1:
        func_ir.blocks = transforms.canonicalize_cfg(func_ir.blocks)
    for rewrite in DetectStaticBinops(), RewriteConstGetitems():
        for label, block in func_ir.blocks.items():
            if rewrite.match(func_ir, block, None, None):
                func_ir.blocks[label] = rewrite.apply()
    func_ir = ssa.reconstruct_ssa(func_ir)
    func_ir._definitions = ir_utils.build_definitions(func_ir.blocks)
    return func_ir


@functools.cache
def typing_context() -> Any:
    """A copy of Numba's context that memoises its answers. The kernel asks the same few questions many times over."""
    cpu_target.target_context.refresh()
    context = copy.copy(cpu_target.typing_context)
    resolve = context.resolve_function_type
    resolve_positional = functools.cache(lambda function, arguments: resolve(function, arguments, {}))
    context.resolve_function_type = lambda function, arguments, keywords: (
        resolve(function, arguments, keywords) if keywords else resolve_positional(function, tuple(arguments))
    )
    context.resolve_getattr = functools.cache(context.resolve_getattr)
    return context
