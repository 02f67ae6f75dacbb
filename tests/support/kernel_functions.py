"""Lets a test compile and call a kernel function of its own."""

import ctypes

from fracas_sim.kernel.builds import ALL_FEATURES
from fracas_sim.kernel.compiler.link import link
from fracas_sim.kernel.compiler.loader import load_object
from fracas_sim.kernel.compiler.lowering import compile_to_bitcode
from fracas_sim.kernel.compiler.structs import address_of


def compile_function(function, *, logging=False):
    """Compile a `@noinline` function from an address to an integer, with every feature on.

    The result takes a record, and calls the function with its address. Nothing is cached, and the time taken grows
    with all that the function calls.
    """
    entry_point = load_object(link(compile_to_bitcode(function), ALL_FEATURES, logging))

    def call(record):
        result = ctypes.c_int64()
        if entry_point(ctypes.byref(result), address_of(record)):
            raise IndexError("the function failed a bounds check")
        return result.value

    return call
