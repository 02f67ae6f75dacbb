"""Chooses among kernel functions by a small integer, since numba cannot keep functions in a table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fracas_sim.kernel.compiler.jit import inline


def dispatch(functions: Mapping[int, Callable[..., Any]]) -> Any:
    """A kernel function that takes a key from 0 to 62, and calls that key's function with its other arguments.

    It is an inlined chain of tests, so a constant key costs nothing. The key must be one of those given.
    """
    first = next(iter(functions.values()))
    others = {key: function for key, function in functions.items() if function is not first}
    if not others:
        return inline(lambda _key, *arguments: first(*arguments))
    keys, rest = sum(1 << key for key in functions.keys() - others.keys()), dispatch(others)
    return inline(lambda key, *arguments: first(*arguments) if (keys >> key) & 1 else rest(key, *arguments))


def in_sequence(functions: Sequence[Callable[..., None]]) -> Any:
    """A kernel function that calls each of these in turn with its arguments."""
    if len(functions) == 1:
        return functions[0]
    first, rest = functions[0], in_sequence(functions[1:])

    @inline
    def call_all(*arguments: Any) -> None:
        first(*arguments)
        rest(*arguments)

    return call_all
