"""Records what programs may rely on: docs/surface.md for Python and the command, and an image of the protos.

It refuses to record anything that would break a program written against the last record.
"""

import enum
import inspect
import re
import subprocess
import sys
import sysconfig
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import typer.main

import fracas_client
import fracas_learn
import fracas_sim
from fracas_cli.main import app
from tools.generate import PROTOS, ROOT

PAGE = ROOT / "docs/surface.md"
IMAGE = PROTOS / "released.binpb"

Surface = dict[str, list[str] | None]
"""By name: a call's parameters, a command's arguments and flags, or None for a plain value."""

_PAGE_HEADER = """# The public surface

Programs may rely on everything here, on the attributes that the manual describes, and on the messages and services of
`fracas.v1`. Every other module is private.
A parameter with `=` has a default, and those after `*` are given by name. `make surface` writes this page.
"""
_LINE = re.compile(r"^([\w. -]+?)(?:\((.*)\))?$", re.MULTILINE)


def current_surface() -> dict[str, Surface]:
    """By section."""
    packages = {module.__name__: dict(_package_surface(module)) for module in (fracas_sim, fracas_client, fracas_learn)}
    return packages | {"The command": dict(_command_surface("fracas", typer.main.get_command(app)))}


def recorded_surface() -> Surface:
    blocks = "".join(re.findall(r"```text\n(.*?)```", PAGE.read_text(), re.DOTALL))
    return {line[1]: None if line[2] is None else re.findall(r"[^, ]+", line[2]) for line in _LINE.finditer(blocks)}


def format_page(sections: dict[str, Surface]) -> str:
    page = _PAGE_HEADER
    for title, surface in sections.items():
        lines = [name if parts is None else f"{name}({', '.join(parts)})" for name, parts in surface.items()]
        page += "\n".join([f"\n## {title}\n\n```text", *lines, "```\n"])
    return page


def find_breaking_changes(old: Surface, sections: dict[str, Surface]) -> Iterator[str]:
    new = {name: parts for surface in sections.values() for name, parts in surface.items()}
    for name, parts in old.items():
        if name not in new:
            yield f"{name} is gone"
        elif (parts is None) != (new[name] is None) or not _is_compatible(parts or [], new[name] or []):
            yield f"{name} took {parts}, and now takes {new[name]}"


def _is_compatible(old: list[str], new: list[str]) -> bool:
    def in_order(parts: list[str]) -> list[str]:
        return [part.rstrip("=") for part in parts[: [*parts, "*"].index("*")]]

    keeps_order = in_order(new)[: len(in_order(old))] == in_order(old)
    keeps_all = all(part in new or f"{part}=" in new for part in old if part != "*")
    return keeps_order and keeps_all and all(part in old or part[-1] in "=*" for part in new)


def _package_surface(package: Any) -> Iterator[tuple[str, list[str] | None]]:
    for name in package.__all__:
        exported, path = getattr(package, name), f"{package.__name__}.{name}"
        is_value = isinstance(exported, enum.EnumType) or not callable(exported)
        yield path, None if is_value else _parameters(exported)
        classes = [cls for cls in getattr(exported, "__mro__", ()) if cls.__module__.startswith("fracas")]
        members = {key: value for cls in classes for key, value in (inspect.get_annotations(cls) | vars(cls)).items()}
        for key, member in sorted(members.items()):
            if not key.startswith("_"):
                yield f"{path}.{key}", _parameters(member)[1:] if inspect.isfunction(member) else None


def _parameters(call: Callable[..., object]) -> list[str]:
    in_order, by_name = list[str](), list[str]()
    for name, parameter in inspect.signature(call).parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD:
            for options in typing.get_args(parameter.annotation):
                by_name += [f"{key}=" for key in options.__annotations__]
        else:
            part = name + "=" * (parameter.default is not parameter.empty)
            (by_name if parameter.kind == parameter.KEYWORD_ONLY else in_order).append(part)
    return in_order + ["*"] * bool(by_name) + by_name


def _command_surface(name: str, command: Any) -> Iterator[tuple[str, list[str]]]:
    parts = [(word, "=" * (not parameter.required)) for parameter in command.params for word in parameter.opts]
    flags = [word + mark for word, mark in parts if word.startswith("-")]
    yield name, [word.upper() + mark for word, mark in parts if not word.startswith("-")] + ["*"] * bool(flags) + flags
    for word, inner in getattr(command, "commands", {}).items():
        yield from _command_surface(f"{name} {word}", inner)


def main() -> None:
    buf, sections = Path(sysconfig.get_path("scripts"), "buf"), current_surface()
    if broken := list(find_breaking_changes(recorded_surface(), sections)):
        sys.exit("\n".join(["This would break programs:", *broken]))
    if subprocess.run([buf, "breaking", PROTOS, "--against", IMAGE], check=False).returncode:
        sys.exit("This would break programs.")
    subprocess.run([buf, "build", PROTOS, "--exclude-source-info", "--output", IMAGE], check=True)
    PAGE.write_text(format_page(sections))


if __name__ == "__main__":
    main()
