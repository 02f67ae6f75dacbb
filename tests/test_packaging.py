"""What another project needs in order to depend on this one."""

import importlib
import importlib.metadata
import json

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from support.helpers import ROOT


def test_both_packages_carry_the_licence():
    text, python = (ROOT / "LICENSE").read_text(), importlib.metadata.distribution("fracas")
    typescript = ROOT / "clients/typescript"
    assert "the Fracas contributors" in text
    assert (python.metadata["License-Expression"], python.read_text("licenses/LICENSE")) == ("MIT", text)
    assert json.loads((typescript / "package.json").read_text())["license"] == "MIT"
    assert (typescript / "LICENSE").read_text() == text


@pytest.mark.parametrize("name", ["numba", "llvmlite"])
def test_only_the_minor_version_that_is_tested_can_be_installed(name):
    (allowed,) = (r.specifier for r in map(Requirement, importlib.metadata.requires("fracas")) if r.name == name)
    tested = Version(importlib.metadata.version(name))
    assert [f"{tested.major}.{tested.minor + step}.9" in allowed for step in (-1, 0, 1)] == [False, True, False]


@pytest.mark.parametrize("name", sorted(file.stem for file in (ROOT / "protos/fracas/v1").glob("*.proto")))
def test_every_proto_names_its_package_for_go_java_and_c_sharp(name):
    options = importlib.import_module(f"fracas.v1.{name}_pb2").DESCRIPTOR.GetOptions()
    assert (options.go_package, options.java_package, options.csharp_namespace) == (
        "fracas/v1;fracasv1",
        "fracas.v1",
        "Fracas.V1",
    )
    assert (options.java_multiple_files, options.java_outer_classname) == (
        True,
        name.title().replace("_", "") + "Proto",
    )
