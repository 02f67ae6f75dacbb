"""Optimises the kernel's bitcode into one build's machine code.

The bitcode reads two globals: the build's features, and whether it logs events. `link` defines them as constants before
it optimises, so LLVM deletes every branch that the build cannot take. Numba thus runs only once for all the builds.

llvmlite lets only one thread work at a time, so builds are linked in parallel subprocesses. Each runs this file as a
script, which is why it must import nothing from Fracas.
"""

import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

ENTRY_SYMBOL = "fracas_play_fights"
LOGGING_SYMBOL, FEATURES_SYMBOL = "fracas_logging", "fracas_features"
# LLVM's options are global to a process, so these are set only in the subprocess. They change speed, never results.
_TUNING_OPTIONS = (
    "-unroll-runtime=false",  # An unrolled loop needs a remainder loop, which is one more branch to predict.
    "-x86-cmov-converter=false",  # Otherwise some uses of `select` would be turned back into branches.
)
# As -fno-plt. The loader reserves no memory for the address that a call through the PLT needs, and would abort.
_NO_PLT = '\n!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'


class LinkFailed(Exception):
    """The subprocess could not start, or produced no object file."""


class LinkInterrupted(Exception):
    """The subprocess was told to stop."""


def link_in_subprocess(bitcode: bytes, features: int, logging: bool) -> bytes:
    """Run `link` in a subprocess, with the tuning options. Raises `LinkFailed` or `LinkInterrupted`."""
    if not Path(sys.executable or "").name.lower().startswith("python"):
        raise LinkFailed("this Python is embedded in another program")
    command = [sys.executable, "-P", __file__, str(int(features)), str(int(logging))]
    try:
        run = subprocess.run(command, input=bitcode, capture_output=True, check=False)
    except OSError as error:
        raise LinkFailed(f"it did not start ({error.strerror})") from None
    if -run.returncode in (signal.SIGINT, signal.SIGTERM):
        raise LinkInterrupted
    if run.returncode:
        last_line = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise LinkFailed(f"it ended with code {run.returncode}" + f" ({last_line})" * bool(last_line))
    if not run.stdout.startswith(ENTRY_SYMBOL.encode()):
        raise LinkFailed("something else wrote to its standard output")
    return run.stdout.removeprefix(ENTRY_SYMBOL.encode())


def simplify(module: Any) -> None:
    """The optimisation that all the builds share: inline what is marked so far, and tidy each function alone."""
    machine = host_machine()
    manager = llvm.create_new_module_pass_manager()
    manager.add_sroa_pass()
    manager.add_ipsccp_pass()
    manager.add_simplify_cfg_pass()
    manager.add_always_inliner_pass()
    manager.add_sroa_pass()
    manager.add_ipsccp_pass()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    manager.run(module, passes)
    manager = passes.getFunctionPassManager()
    for function in module.functions:
        if not function.is_declaration:
            manager.run(function, passes)


def link(bitcode: bytes, features: int, logging: bool) -> bytes:
    """An object file that exports ENTRY_SYMBOL, and needs nothing from Numba or Python."""
    machine, module = host_machine(), llvm.parse_bitcode(bitcode)
    constants = f"@{LOGGING_SYMBOL} = constant i1 {logging:d}\n@{FEATURES_SYMBOL} = constant i64 {features:d}"
    module.link_in(llvm.parse_assembly(constants + _NO_PLT * uses_small_model()))
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration:
            symbol.linkage = "external" if symbol.name == ENTRY_SYMBOL else "internal"
    _remove_dead_branches(module, machine)
    _inline_and_thread_jumps(module, machine)
    tuning = llvm.create_pipeline_tuning_options(speed_level=1 if logging else 3)
    # Our loops are short, and most stride over records. Only those of a fixed length are worth vectorising.
    tuning.loop_vectorization = tuning.loop_interleaving = False
    tuning.slp_vectorization = not logging
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _remove_dead_branches(module: Any, machine: Any) -> None:
    """Before they are inlined many times over, since the passes after that take time by the square of a function."""
    manager = llvm.create_new_module_pass_manager()
    manager.add_global_opt_pass()
    manager.add_ipsccp_pass()
    manager.add_simplify_cfg_pass()
    manager.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=0)))


def _inline_and_thread_jumps(module: Any, machine: Any) -> None:
    """Before loops are transformed, make the code that chooses an action jump straight to the code that applies it."""
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=0))
    manager = passes.getModulePassManager()
    manager.add_sroa_pass()
    manager.add_instruction_combine_pass()
    manager.add_simplify_cfg_pass()
    manager.add_jump_threading_pass(20)
    manager.run(module, passes)


def host_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    relocation, model = ("pic", "small") if uses_small_model() else (relocation, "jitdefault")
    cpu = llvm.get_host_cpu_name()
    return target.create_target_machine(cpu, host_features(), opt=3, reloc=relocation, codemodel=model, jit=True)


def uses_small_model() -> bool:
    """With it, calls and constants need no register. It is tested only on x86-64 Linux."""
    return bool(re.match("x86_64-.*linux", llvm.get_process_triple()))


def host_features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # Not every system can list them.
        return ""


def has_mask_registers() -> bool:
    """AVX-512, whose registers also hold a whole `Vector`."""
    return "+avx512f" in host_features()


if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for LLVM to finish.
    for option in _TUNING_OPTIONS:
        llvm.set_option("", option)
    code = link(sys.stdin.buffer.read(), int(sys.argv[1]), sys.argv[2] == "1")
    sys.stdout.buffer.write(ENTRY_SYMBOL.encode() + code)  # The prefix shows that nothing else was printed first.
