"""The compiled kernel is cached outside the install, and is never stale."""

import importlib.metadata
import os
import runpy
import shutil
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from fracas_sim.kernel.builds import BUILDS
from fracas_sim.kernel.compiler import cache, link, program
from support.heavy import heavy
from support.helpers import AMBUSH, ROOT
from tools.local_server import FRACAS, local_server

SMALL_KERNEL = """
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.enums import Status

@noinline
def play_fights(address):
    return Status.WAITING.value
"""
PLAY_NO_FIGHTS = """
import sys
from fracas_sim.kernel.compiler import loader, structs
from fracas_sim.kernel.model.state import Fight
loader.load()
print(loader.play(structs.allocate(Fight)).name, "numba" in sys.modules)
"""


@pytest.fixture
def steps(monkeypatch, tmp_path):
    """Lists the steps of compiling, in place of running them, on an empty cache."""
    steps = []
    monkeypatch.setenv("FRACAS_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(program, "_compile_bitcode", lambda: steps.append("numba") or b"bitcode")
    monkeypatch.setattr(link, "link_in_subprocess", lambda bitcode, *build: steps.append(build) or b"from " + bitcode)
    return steps


def test_an_edited_kernel_is_compiled_once_outside_the_install_and_before_a_server_is_ready(tmp_path):
    install, cache_dir = tmp_path / "install/fracas_sim", tmp_path / "cache"
    shutil.copytree(ROOT / "sim/fracas_sim", install)
    shutil.copytree(cache.stem_for(()).parent, cache_dir)  # It holds the kernel from before the edit.
    (install / "kernel/entry.py").write_text(SMALL_KERNEL)
    before = sorted(install.rglob("*"))
    env = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(install.parent), *sys.path]),
        "FRACAS_CACHE_DIR": str(cache_dir),
        "PYTHONDONTWRITEBYTECODE": "1",
    }

    with local_server(until="listening", env=env) as server, grpc.insecure_channel(server.address) as channel:
        health = health_pb2_grpc.HealthStub(channel)
        server.wait_for("Compiling")
        assert health.Check(health_pb2.HealthCheckRequest()).status == health_pb2.HealthCheckResponse.NOT_SERVING
        server.wait_for("serving")
        assert health.Check(health_pb2.HealthCheckRequest()).status == health_pb2.HealthCheckResponse.SERVING

    run = subprocess.run([sys.executable, "-c", PLAY_NO_FIGHTS], env=env, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("WAITING False\n", "")  # The real kernel would say DONE.
    assert sorted(install.rglob("*")) == before


def test_a_build_is_linked_when_it_is_first_needed_and_numba_runs_once(steps, caplog):
    first, second, *_ = BUILDS
    assert program.Program().machine_code([first]) == {first: b"from bitcode"}
    assert (steps, caplog.messages) == (["numba", (first.features, False)], [])
    for _ in range(2):
        assert program.Program().machine_code([first, second]) == dict.fromkeys([first, second], b"from bitcode")
    assert steps[2:] == [(second.features, False)]
    assert caplog.messages == [f"Compiling more of the fight kernel ({second.name})."]


def test_a_running_process_needs_neither_the_cache_nor_the_sources_for_a_later_build(steps, tmp_path):
    running = program.Program()
    shutil.rmtree(tmp_path)
    assert list(running.machine_code(BUILDS[:1]).values()) == [b"from bitcode"]
    assert steps.count("numba") == 1


def test_a_cache_that_cannot_be_written_is_reported_once(steps, monkeypatch, tmp_path, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FRACAS_CACHE_DIR", str(tmp_path / "file"))
    assert set(program.Program().machine_code(BUILDS).values()) == {b"from bitcode"}
    assert caplog.text.count("cannot be cached") == 1


# Prints the modules that compiling imports. The stub package keeps fracas_sim/__init__.py from importing the rest.
LIST_KERNEL_SOURCES = """
import os, sys, types
sys.modules["fracas_sim"] = types.ModuleType("fracas_sim")
sys.modules["fracas_sim"].__path__ = [sys.argv[1]]
import fracas_sim.kernel.compiler.loader, fracas_sim.kernel.compiler.lowering, fracas_sim.kernel.entry
for name, module in sys.modules.items():
    if name.startswith("fracas") and name != "fracas_sim":
        print(os.path.relpath(module.__file__, sys.argv[1]))
"""


def test_an_edit_to_any_source_that_the_kernel_imports_changes_its_cache_key(tmp_path):
    install = tmp_path / "fracas_sim"
    shutil.copytree(ROOT / "sim/fracas_sim", install, ignore=shutil.ignore_patterns("__pycache__"))
    sources = subprocess.check_output([sys.executable, "-c", LIST_KERNEL_SOURCES, install], text=True).splitlines()
    assert {"limits.py", "kernel/entry.py", "kernel/compiler/link.py", "kernel/rules/gear/armour.py"} < set(sources)
    stem_for = runpy.run_path(str(install / "kernel/compiler/cache.py"))["stem_for"]  # It finds sources by its path.
    unedited, missed = stem_for(()), []
    for source in sources:
        assert not source.startswith(".."), "the kernel imports a module from outside fracas_sim"
        original = (install / source).read_bytes()
        (install / source).write_bytes(original + b"#")
        if stem_for(()) == unedited:
            missed.append(source)
        (install / source).write_bytes(original)
    assert (missed, stem_for(())) == ([], unedited)


@pytest.mark.parametrize(
    "corrupt", [lambda content: content[:-1], lambda content: content[:40] + b"?" + content[41:], lambda _: b""]
)
def test_a_corrupted_kernel_is_never_loaded(corrupt, tmp_path):
    file = tmp_path / "new folder/kernel"
    cache.write(file, b"machine code" * 9)
    assert cache.read(file) == b"machine code" * 9
    file.write_bytes(corrupt(file.read_bytes()))
    assert not cache.read(file)


def test_only_the_most_recently_used_kernels_are_kept(tmp_path):
    stems = [f"kernel-{number:016x}" for number in range(cache.MAX_KERNELS + 2)]
    for age, stem in enumerate(stems):
        for build in "plain", "full":
            cache.write(tmp_path / f"{stem}.{build}", b"code")
            os.utime(tmp_path / f"{stem}.{build}", (1e9 - age, 1e9 - age))
    (tmp_path / "kernel-notes.txt").touch()
    os.utime(tmp_path / "kernel-notes.txt", (0, 0))
    cache.read(tmp_path / f"{stems[-1]}.plain")
    cache.evict(tmp_path)
    kept = [*stems[: cache.MAX_KERNELS - 1], stems[-1]]
    assert sorted(file.stem for file in tmp_path.iterdir()) == [*sorted(kept * 2), "kernel-notes"]


def test_each_version_of_numba_compiles_its_own_kernel_and_old_ones_are_evicted(steps, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "MAX_KERNELS", 2)
    for version in "0.68.0", "0.68.1", "0.68.0", "0.68.2":
        monkeypatch.setattr(importlib.metadata, "version", {"numba": version}.get)
        program.Program().machine_code(BUILDS)
    assert (steps.count("numba"), len({file.stem for file in tmp_path.iterdir()})) == (3, 2)


@pytest.mark.parametrize(
    "command", [["estimate", str(AMBUSH)], heavy(["serve", "--listen", "127.0.0.1:0"])], ids=lambda c: c[0]
)
def test_numba_disable_jit_gets_a_message(command, tmp_path):
    env = {**os.environ, "NUMBA_DISABLE_JIT": "1", "FRACAS_CACHE_DIR": str(tmp_path)}
    run = subprocess.run([*FRACAS, *command], env=env, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1
    assert "unset NUMBA_DISABLE_JIT" in run.stderr
    assert "Traceback" not in run.stderr
