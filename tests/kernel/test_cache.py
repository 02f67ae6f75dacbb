"""The compiled kernel is cached outside the install, and is never stale."""

import importlib.metadata
import json
import os
import runpy
import shutil
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from fracas_sim.kernel.compiler import cache, loader
from support.helpers import AMBUSH, DUMMY, ROOT, armed, fight
from tools.local_server import FRACAS, local_server


def test_an_edited_rule_is_compiled_once_and_outside_the_install(tmp_path):
    install, cache_dir = tmp_path / "install/fracas_sim", tmp_path / "cache"
    shutil.copytree(ROOT / "sim/fracas_sim", install, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(cache.stem_for(()).parent, cache_dir)  # It holds the kernel from before the edit.
    rule = install / "kernel/rules/gear/armour.py"
    assert "wearer.reduction" in rule.read_text()
    rule.write_text(rule.read_text().replace("wearer.reduction", "2 * wearer.reduction"))
    before = sorted(install.rglob("*"))
    env = {
        **os.environ,
        "PYTHONPATH": str(install.parent),
        "FRACAS_CACHE_DIR": str(cache_dir),
        "PYTHONDONTWRITEBYTECODE": "1",
    }

    with local_server(until="listening", env=env) as server, grpc.insecure_channel(server.address) as channel:
        health = health_pb2_grpc.HealthStub(channel)
        server.wait_for("Compiling")
        assert health.Check(health_pb2.HealthCheckRequest()).status == health_pb2.HealthCheckResponse.NOT_SERVING
        server.wait_for("serving")
        assert health.Check(health_pb2.HealthCheckRequest()).status == health_pb2.HealthCheckResponse.SERVING

    scenario = fight(armed(10), {**DUMMY, "armour": {"reduction": 3}})
    run = subprocess.run([*FRACAS, "estimate", "-", "--json"], input=scenario, env=env, capture_output=True, text=True)
    assert json.loads(run.stdout)["sides"][0]["members"][0]["damage_dealt"]["mean"] == 4
    assert (run.stderr, sorted(install.rglob("*"))) == ("", before)


# Prints the modules that compiling imports. The stub package keeps fracas_sim/__init__.py from importing the rest.
LIST_KERNEL_SOURCES = """
import os, sys, types
sys.modules["fracas_sim"] = types.ModuleType("fracas_sim")
sys.modules["fracas_sim"].__path__ = [sys.argv[1]]
import fracas_sim.kernel.compiler.loader, fracas_sim.kernel.entry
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


def test_each_version_of_numba_compiles_its_own_kernel_and_old_ones_are_evicted(monkeypatch, tmp_path):
    compiled = []
    monkeypatch.setenv("FRACAS_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "MAX_KERNELS", 2)
    monkeypatch.setattr(loader, "_compile", lambda: compiled.append(1) or dict.fromkeys(loader.BUILDS, b"code"))
    for version in "0.68.0", "0.68.1", "0.68.0", "0.68.2":
        monkeypatch.setattr(importlib.metadata, "version", {"numba": version}.get)
        loader._machine_code()
    assert (len(compiled), len({file.stem for file in tmp_path.iterdir()})) == (3, 2)


@pytest.mark.parametrize(
    "command", [["estimate", str(AMBUSH)], ["serve", "--listen", "127.0.0.1:0"]], ids=lambda c: c[0]
)
def test_numba_disable_jit_gets_a_message(command, tmp_path):
    env = {**os.environ, "NUMBA_DISABLE_JIT": "1", "FRACAS_CACHE_DIR": str(tmp_path)}
    run = subprocess.run([*FRACAS, *command], env=env, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1
    assert "unset NUMBA_DISABLE_JIT" in run.stderr
    assert "Traceback" not in run.stderr
