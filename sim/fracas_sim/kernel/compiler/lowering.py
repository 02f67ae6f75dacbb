"""Lowers an entry function, and all that it calls, from Numba's IR to one module of LLVM bitcode.

Numba emits the instructions for each operation. Only calls, returns and variables are emitted here, since Numba's own
provide for exceptions, reference counts and debuggers. The kernel has none of those, and they would be most of its IR.

A kernel function returns a pair in registers: its result, and whether it failed a check. Without bounds checks nothing
can fail, so no caller reads the flag, and LLVM removes it.
"""

import contextlib
import functools
import gc
import math
import operator
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils, compiler, funcdesc, lowering, targetconfig
from numba.core import ir as numba_ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.cpu import CPUContext
from numba.core.registry import cpu_target

from fracas_sim.kernel.compiler.jit import KernelFunction, TypedFunction, typing_context
from fracas_sim.kernel.compiler.link import ENTRY_SYMBOL, simplify

_I1, _I8, _I64 = map(ir.IntType, (1, 8, 64))
_MAX_SMALL_FUNCTION = 150  # In instructions, with those of the functions that it inlines.


def compile_to_bitcode(entry: Any) -> bytes:
    """One LLVM module with `entry`, a kernel function from an integer to an integer, and all that it calls."""
    flags = compiler.Flags()  # For the built-in functions that Numba implements in Python, such as `min`.
    flags.nrt, flags.error_model = False, "numpy"
    with global_compiler_lock, targetconfig.ConfigStack().enter(flags), _gc_disabled():
        typing_context().refresh()
        program = _Program()
        program.export(entry.compile((types.int64,)))
        return program.bitcode()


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


class _TargetContext(CPUContext):  # type: ignore[misc]
    """A copy of Numba's context, with the kernel's calling convention, that memoises its look-ups."""

    def __init__(self) -> None:
        default = cpu_target.target_context
        default.refresh()
        # The kernel never allocates and never divides by zero, so it needs no reference counts and few checks.
        standard = default.subtarget(enable_nrt=False, error_model=callconv.create_error_model("numpy", default))
        self.__dict__.update(vars(standard), typing_context=typing_context())
        self.compile_subroutine = standard.compile_subroutine  # Numba's own functions keep its calling convention.
        self.get_function = functools.cache(super().get_function)
        self.get_getattr = functools.cache(super().get_getattr)

    @functools.cached_property
    def call_conv(self) -> Any:
        return _CallingConvention(self)


class _Program:
    """The module that is being emitted. Numba takes it for a code library."""

    def __init__(self) -> None:
        self.context = _TargetContext()
        self._module = self.context.create_module("kernel")
        self._functions: dict[int, Any] = {}
        self._inlined_sizes: dict[str, int] = {}  # Of each `@inline` function, by name.
        self._numba_libraries: dict[Any, None] = {}

    def create_ir_module(self, _name: str) -> Any:
        return self._module

    def add_linking_library(self, library: Any) -> None:
        self._numba_libraries[library] = None

    def export(self, entry: TypedFunction) -> None:
        """Define ENTRY_SYMBOL as C's `bool failed(int64_t *result, int64_t argument)`."""
        with self.context.push_code_library(self):
            callee = self.function_for(entry)
        function = ir.Function(self._module, ir.FunctionType(_I8, [_I64.as_pointer(), _I64]), ENTRY_SYMBOL)
        builder = ir.IRBuilder(function.append_basic_block())
        pair = builder.call(callee, [function.args[1]])
        result = self.context.get_returned_value(builder, entry.signature.return_type, builder.extract_value(pair, 0))
        builder.store(self.context.cast(builder, result, entry.signature.return_type, types.int64), function.args[0])
        builder.ret(builder.zext(builder.extract_value(pair, 1), _I8))

    def function_for(self, typed: TypedFunction) -> Any:
        """The LLVM function, which is lowered when it is first called."""
        if id(typed) not in self._functions:
            function = self._functions[id(typed)] = _FunctionLowering(self, typed).emit()
            # Move it after its callees. LLVM inlines in this order, and then prunes dead branches as it copies.
            self._module.globals[function.name] = self._module.globals.pop(function.name)
            function.linkage = "internal"
            if typed.is_inline:
                self._inlined_sizes[function.name] = self._size_when_inlined(function)
            else:
                function.attributes.add("noinline")
        return self._functions[id(typed)]

    def _size_when_inlined(self, function: Any) -> int:
        instructions = [instruction for block in function.blocks for instruction in block.instructions]
        callees = [call.callee for call in instructions if isinstance(call, ir.CallInstr)]
        return len(instructions) + sum(self._inlined_sizes.get(getattr(each, "name", ""), 0) for each in callees)

    def bitcode(self) -> bytes:
        """Small functions are inlined now, for all the builds. Large ones wait until a build's dead code has gone."""
        module = llvm.parse_assembly(str(self._module))
        for library in self._numba_libraries:
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            is_from_numba = function.linkage == llvm.Linkage.linkonce_odr
            if is_from_numba or self._inlined_sizes.get(function.name, math.inf) <= _MAX_SMALL_FUNCTION:
                function.add_function_attribute("alwaysinline")
        simplify(module)
        for function in module.functions:
            if function.name in self._inlined_sizes:
                function.add_function_attribute("alwaysinline")
        return bytes(module.as_bitcode())


class _CallingConvention(callconv.CPUCallConv):  # type: ignore[misc]
    """How a kernel function returns. The inherited methods call Numba's own functions."""

    def return_value(self, builder: Any, value: Any) -> None:
        builder.ret(builder.insert_value(builder.function.ftype.return_type(None), value, 0))

    def return_failure(self, builder: Any, *_cause: Any, **_location: Any) -> None:
        pair = builder.function.ftype.return_type
        if self.context.enable_boundscheck:
            builder.ret(pair([pair.elements[0](ir.Undefined), _I1(1)]))
        else:
            builder.unreachable()

    return_user_exc = return_status_propagate = return_failure


def _merge_returns(function: Any) -> None:
    """Pass every result through one variable, which LLVM splits into scalars.

    If it merged the returns itself, it would keep each tuple whole. A caller's test of an action's kind could then not
    be skipped where the kind is known.
    """
    returning = [block for block in function.blocks if isinstance(block.terminator, ir.Ret)]
    if len(returning) > 1:
        builder = ir.IRBuilder(last := function.append_basic_block("return"))
        result = cgutils.alloca_once(builder, function.ftype.return_type)
        builder.ret(builder.load(result))
        for block in returning:
            builder.position_at_end(block)
            value = block.terminator.return_value
            builder.remove(block.terminator)
            builder.store(value, result)
            builder.branch(last)


class _FunctionLowering(lowering.Lower):  # type: ignore[misc]
    """Emits one function into the program. Every method but `emit` and `_lower_operator` overrides one of Numba's."""

    def __init__(self, program: _Program, typed: TypedFunction) -> None:
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            typed.func_ir,
            typed.variable_types,
            typed.signature.return_type,
            typed.call_signatures,
            mangler=lambda name, *_types, uid, **_tags: f"{name}.{uid}",
            inline=False,
            noalias=False,
            abi_tags=(),
        )
        super().__init__(program.context, program, description, typed.func_ir)
        self.context, self._program = program.context, program  # Not Numba's copy for each function.

    def emit(self) -> Any:
        self.lower_normal_function(self.fndesc)
        _merge_returns(self.function)
        return self.function

    def setup_function(self, description: Any) -> None:
        pair = ir.LiteralStructType([self.call_conv.get_return_type(description.restype).pointee, _I1])
        parameters = self.context.get_arg_packer(description.argtypes).argument_types
        self.function = ir.Function(self.module, ir.FunctionType(pair, parameters), description.mangled_name)
        self.builder = ir.IRBuilder(self.function.append_basic_block("entry"))

    def extract_function_arguments(self) -> None:
        self.fnargs = self.context.get_arg_packer(self.fndesc.argtypes).from_arguments(self.builder, self.function.args)

    def lower_block(self, block: Any) -> None:
        for statement in block.body:
            self.loc = statement.loc
            try:
                if isinstance(statement, numba_ir.Assign):
                    name = statement.target.name
                    self.storevar(self.lower_assign(self.typeof(name), statement), name)
                else:
                    self.lower_inst(statement)
            except Exception as error:
                error.add_note(f"while lowering {statement} at {statement.loc}")
                raise

    def storevar(self, value: Any, name: str) -> None:
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def alloca(self, name: str, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    def lower_binop(self, result_type: Any, expression: Any, function: Any) -> Any:
        """Numba would resolve the operator again for each constant operand, which only a power gains from."""
        if function is operator.pow:
            return super().lower_binop(result_type, expression, function)
        return self._lower_operator(result_type, function, expression, [expression.lhs, expression.rhs])

    def lower_getitem(self, result_type: Any, expression: Any, array: Any, index: Any, _signature: Any) -> Any:
        return self._lower_operator(result_type, operator.getitem, expression, [array, index])

    def _lower_operator(self, result_type: Any, function: Any, expression: Any, operands: list[Any]) -> Any:
        signature, typing = self.fndesc.calltypes[expression], self.context.typing_context
        function_type = typing.resolve_value_type(function)
        emit = self.context.get_function(function_type, typing.resolve_function_type(function_type, signature.args, {}))
        result = emit(self.builder, list(map(self._cast_var, operands, signature.args)))
        return self.context.cast(self.builder, result, signature.return_type, result_type)

    def lower_call(self, result_type: Any, call: Any) -> Any:
        function_type = self.typeof(call.func.name)
        if not isinstance(getattr(function_type, "dispatcher", None), KernelFunction):
            return super().lower_call(result_type, call)
        signature, builder = self.fndesc.calltypes[call], self.builder
        callee = self._program.function_for(function_type.dispatcher.compile(signature.args))
        arguments = self.fold_call_args(function_type, signature, call.args, call.vararg, call.kws)
        pair = builder.call(callee, self.context.get_arg_packer(signature.args).as_arguments(builder, arguments))
        if self.context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.extract_value(pair, 1)):
                self.call_conv.return_failure(builder)
        result = self.context.get_returned_value(builder, signature.return_type, builder.extract_value(pair, 0))
        return self.context.cast(builder, result, signature.return_type, result_type)
