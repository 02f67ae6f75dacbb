"""The compiled kernel is kept outside the install, and is never stale."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys

import grpc
import llvmlite.binding as llvm
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from fracas_sim.kernel import cache, engine, link
from helpers import AMBUSH, DUMMY, ROOT, armed, fight
from tools.local_server import FRACAS, local_server


def test_an_edited_rule_is_compiled_once_and_outside_the_install(tmp_path):
    install, kept = tmp_path / "install/fracas_sim", tmp_path / "cache"
    shutil.copytree(ROOT / "sim/fracas_sim", install, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(cache.stem_for(()).parent, kept)  # It holds the kernel from before the edit.
    rule = install / "kernel/rules/armour.py"
    assert "wearer.reduction" in rule.read_text()
    rule.write_text(rule.read_text().replace("wearer.reduction", "2 * wearer.reduction"))
    before = sorted(install.rglob("*"))
    env = {
        **os.environ,
        "PYTHONPATH": str(install.parent),
        "FRACAS_CACHE_DIR": str(kept),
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


@pytest.mark.parametrize(
    "damage", [lambda content: content[:-1], lambda content: content[:40] + b"?" + content[41:], lambda _: b""]
)
def test_a_damaged_kernel_is_never_loaded(damage, tmp_path):
    file = tmp_path / "new folder/kernel"
    cache.write(file, b"machine code" * 9)
    assert cache.read(file) == b"machine code" * 9
    file.write_bytes(damage(file.read_bytes()))
    assert not cache.read(file)


def test_only_the_kernels_that_were_used_last_are_kept(tmp_path):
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


def test_each_version_of_numba_compiles_its_own_kernel_and_old_ones_go(monkeypatch, tmp_path):
    compiled = []
    monkeypatch.setenv("FRACAS_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "MAX_KERNELS", 2)
    monkeypatch.setattr(engine, "_compile", lambda: compiled.append(1) or dict.fromkeys(engine.BUILDS, b"code"))
    for version in "0.68.0", "0.68.1", "0.68.0", "0.68.2":
        monkeypatch.setattr(importlib.metadata, "version", {"numba": version}.get)
        engine._machine_code()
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


@pytest.fixture
def program():
    source = f"""
        @{link.BUILT} = weak global i64 1
        define i64 @{link.SYMBOL}() {{
            %features = load i64, ptr @{link.BUILT}
            ret i64 %features
        }}"""
    return llvm.parse_assembly(source).as_bitcode()


def test_a_build_is_the_same_made_here_or_apart(program):
    assert link.link_apart(program, 5, False) == link.link(program, 5, False) != link.link(program, 6, False)


@pytest.mark.parametrize(("name", "cause"), [("python", "code 3 (no memory)"), ("blender", "embedded")])
def test_a_link_that_fails_says_why_and_is_made_here(name, cause, program, monkeypatch, tmp_path, caplog):
    (tmp_path / name).write_text("#!/bin/sh\necho no memory >&2\nexit 3\n")
    (tmp_path / name).chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / name))
    builds = engine._link_builds(program)
    assert builds == {build: link.link(program, build.features, build.watched) for build in engine.BUILDS}
    assert cause in caplog.text
