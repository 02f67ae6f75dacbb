"""The compiled kernel is kept outside the install, and is never stale."""

import json
import os
import shutil
import subprocess
import sys

import grpc
import llvmlite.binding as llvm
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from fracas_sim.kernel import cache, link
from helpers import DUMMY, ROOT, armed, fight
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


def test_a_build_is_the_same_made_here_or_apart(monkeypatch):
    source = f"""
        @{link.BUILT} = weak global i64 1
        define i64 @{link.SYMBOL}() {{
            %features = load i64, ptr @{link.BUILT}
            ret i64 %features
        }}"""
    program = llvm.parse_assembly(source).as_bitcode()
    here = link.link(program, 5, False)
    assert here != link.link(program, 6, False)
    with monkeypatch.context() as patch:
        patch.setattr(link, "link", None)
        assert link.link_apart(program, 5, False) == here
    monkeypatch.setattr(sys, "executable", None)
    assert link.link_apart(program, 5, False) == here
