"""Builds are linked in subprocesses, with tuning options, or else in this process, without them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import llvmlite.binding as llvm
import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush, everything
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel.compiler import link, loader

# In a subprocess, which returns the memory that Numba takes.
PRINT_KERNEL_BITCODE = """
import sys
from fracas_sim.kernel.compiler.lowering import compile_to_bitcode
from fracas_sim.kernel.entry import play_fights
sys.stdout.buffer.write(compile_to_bitcode(play_fights))
"""


def results_with(objects, monkeypatch):
    """Estimates and replays in every style and ruleset, played by these object files, one for each build."""
    entry_points, called, results = [loader.load_object(code) for code in objects], set(), {}
    build_for = loader.build_for
    with monkeypatch.context() as patch:
        patch.setattr(loader, "_entry_points", dict(zip(loader.BUILDS, entry_points, strict=True)))
        patch.setattr(loader, "build_for", lambda fight: called.add(build_for(fight)) or build_for(fight))
        for rules in RULESETS:
            for style in None, Tactics.STYLE_TACTICAL, Tactics.STYLE_RANDOM, Tactics.STYLE_LOOKAHEAD, "everything":
                scenario = everything(rules) if style == "everything" else ambush(rules=rules, style=style)
                estimate = fracas_sim.estimate(scenario, fights=2 if style == Tactics.STYLE_LOOKAHEAD else 1000, seed=1)
                results[rules, style] = estimate, list(fracas_sim.replay(scenario, seed=1))
    assert called == set(loader.BUILDS)
    return results


def test_every_build_of_the_kernel_gives_the_same_results_linked_in_a_subprocess_or_in_process(monkeypatch):
    """The tuning options change the machine code, so this compares what it computes. It costs one full compile."""
    bitcode = subprocess.check_output([sys.executable, "-c", PRINT_KERNEL_BITCODE])
    with ThreadPoolExecutor(1) as pool:
        tuned = pool.map(lambda build: link.link_in_subprocess(bitcode, build.features, build.logging), loader.BUILDS)
        untuned = [link.link(bitcode, build.features, build.logging) for build in loader.BUILDS]
    expected, actual = results_with(tuned, monkeypatch), results_with(untuned, monkeypatch)
    assert [case for case in expected if actual[case] != expected[case]] == []


@pytest.mark.parametrize(("name", "cause"), [("python", "code 3 (no memory)"), ("blender", "embedded")])
def test_a_failed_subprocess_is_reported_and_each_build_linked_in_process(name, cause, monkeypatch, tmp_path, caplog):
    source = f"""
        @{link.FEATURES_SYMBOL} = weak global i64 1
        define i64 @{link.ENTRY_SYMBOL}() {{
            %features = load i64, ptr @{link.FEATURES_SYMBOL}
            ret i64 %features
        }}"""
    bitcode = llvm.parse_assembly(source).as_bitcode()
    (tmp_path / name).write_text("#!/bin/sh\necho no memory >&2\nexit 3\n")
    (tmp_path / name).chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / name))
    builds = loader._link_builds(bitcode)
    assert builds == {build: link.link(bitcode, build.features, build.logging) for build in loader.BUILDS}
    assert len(set(builds.values())) == len(loader.BUILDS)
    assert cause in caplog.text
