"""Builds are linked in subprocesses, with tuning options, or else in this process, without them."""

import ctypes
import sys
import threading

import llvmlite.binding as llvm
import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush, everything
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel import CannotCompile
from fracas_sim.kernel.builds import BUILDS
from fracas_sim.kernel.compiler import link, loader, program

REPORT_BUILD = f"""
    @{link.FEATURES_SYMBOL} = weak global i64 1
    @{link.LOGGING_SYMBOL} = weak global i1 1
    define i8 @{link.ENTRY_SYMBOL}(ptr %result, i64 %address) {{
        %features = load i64, ptr @{link.FEATURES_SYMBOL}
        store i64 %features, ptr %result
        %logging = load i1, ptr @{link.LOGGING_SYMBOL}
        %byte = zext i1 %logging to i8
        ret i8 %byte
    }}"""


def assert_each_is_linked_with_its_own_constants(builds):
    codes = program._link_builds(llvm.parse_assembly(REPORT_BUILD).as_bitcode(), builds)
    for build in builds:
        features = ctypes.c_int64()
        logging = loader.load_object(codes[build])(ctypes.byref(features), 0)
        assert (features.value, logging) == (build.features, build.logging)


def replace_python(path, script, monkeypatch):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(path))


def test_each_build_is_linked_in_a_subprocess(caplog):
    assert_each_is_linked_with_its_own_constants([BUILDS[0], BUILDS[-1]])
    assert not caplog.text


@pytest.mark.parametrize(("name", "cause"), [("python", "code 3 (no memory)"), ("blender", "embedded")])
def test_a_failed_subprocess_is_reported_and_each_build_linked_in_process(name, cause, monkeypatch, tmp_path, caplog):
    replace_python(tmp_path / name, "echo no memory >&2; exit 3", monkeypatch)
    assert_each_is_linked_with_its_own_constants(BUILDS)
    assert cause in caplog.text


def test_an_interrupted_subprocess_does_not_lead_to_a_slower_build(monkeypatch, tmp_path):
    replace_python(tmp_path / "python", "kill -TERM $$", monkeypatch)
    with pytest.raises(CannotCompile, match="interrupted"):
        assert_each_is_linked_with_its_own_constants(BUILDS[:1])


def results_of_every_style_and_ruleset():
    results = {}
    for rules in RULESETS:
        for style in None, Tactics.STYLE_TACTICAL, Tactics.STYLE_RANDOM, Tactics.STYLE_LOOKAHEAD, "everything":
            scenario = everything(rules) if style == "everything" else ambush(rules=rules, style=style)
            estimate = fracas_sim.estimate(scenario, fights=2 if style == Tactics.STYLE_LOOKAHEAD else 1000, seed=1)
            results[rules, style] = estimate, list(fracas_sim.replay(scenario, seed=1))
    return results


@pytest.mark.heavy
def test_the_kernel_gives_the_same_results_linked_in_a_subprocess_or_in_process(monkeypatch):
    """The tuning options change the machine code, so this compares what it computes, in each build that is used."""
    expected, bitcode, untuned = results_of_every_style_and_ruleset(), program.Program()._bitcode, {}
    lock = threading.Lock()

    def link_in_process(builds=()):
        with lock:
            for build in set(builds) - set(untuned):
                untuned[build] = loader.load_object(link.link(bitcode, build.features, build.logging))

    monkeypatch.setattr(loader, "_entry_points", untuned)
    monkeypatch.setattr(loader, "load", link_in_process)
    actual = results_of_every_style_and_ruleset()
    assert {"plain", "tactics", "full", "replay"} <= {build.name for build in untuned}
    assert [case for case in expected if actual[case] != expected[case]] == []
