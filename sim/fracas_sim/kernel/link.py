"""From the whole program to one build's machine code.

llvmlite lets only one thread work at a time, so each build is made in a process of its own, which runs this file as a
script. That is why it imports nothing of ours.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

SYMBOL = "fracas_play_fights"
WATCHED, BUILT = "fracas_watched", "fracas_built"
# These hold for a whole process, so they are set only in one of our own. They change the speed and nothing else.
_OPTIONS = (
    "-unroll-runtime=false",  # Each unrolled loop has a remainder, which is one more branch to guess.
    "-x86-cmov-converter=false",  # Or some of what `pick` chooses would be turned back into a branch.
)


class LinkFailed(Exception):
    """No other process could make the build."""


def link_apart(program: bytes, features: int, watched: bool) -> bytes:
    """As `link`, in another process, with the tuning options. Raises `LinkFailed`."""
    if not Path(sys.executable or "").name.lower().startswith("python"):
        raise LinkFailed("this Python is embedded in another program")
    command = [sys.executable, "-P", __file__, str(int(features)), str(int(watched))]
    try:
        run = subprocess.run(command, input=program, capture_output=True, check=False)
    except OSError as error:
        raise LinkFailed(f"it did not start ({error.strerror})") from None
    if run.returncode:
        last_line = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise LinkFailed(f"it ended with code {run.returncode}" + f" ({last_line})" * bool(last_line))
    if not run.stdout.startswith(SYMBOL.encode()):
        raise LinkFailed("something else wrote to its standard output")
    return run.stdout.removeprefix(SYMBOL.encode())


def link(program: bytes, features: int, watched: bool) -> bytes:
    """An object file that exports SYMBOL, and needs nothing from numba or Python."""
    machine, module = this_machine(), llvm.parse_bitcode(program)
    module.link_in(
        llvm.parse_assembly(f"@{WATCHED} = constant i1 {int(watched)}\n@{BUILT} = constant i64 {features:d}")
    )
    for part in [*module.functions, *module.global_variables]:
        if not part.is_declaration:
            part.linkage = "external" if part.name == SYMBOL else "internal"
    _inline_and_thread(module, machine)
    tuning = llvm.create_pipeline_tuning_options(speed_level=1 if watched else 3)
    # Our loops are short, and most stride over records. Only those of a fixed length gain from vectors.
    tuning.loop_vectorization = tuning.loop_interleaving = False
    tuning.slp_vectorization = not watched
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


def this_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(llvm.get_host_cpu_name(), host_features(), opt=3, reloc=relocation, jit=True)


def host_features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # Not every system can list them.
        return ""


if __name__ == "__main__":
    for option in _OPTIONS:
        llvm.set_option("", option)
    made = link(sys.stdin.buffer.read(), int(sys.argv[1]), sys.argv[2] == "1")
    sys.stdout.buffer.write(SYMBOL.encode() + made)  # The mark shows that nothing else was printed first.
