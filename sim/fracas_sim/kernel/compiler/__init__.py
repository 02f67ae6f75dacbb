"""Compiles the kernel's Python to machine code, and calls it. No other package imports Numba or llvmlite.

Start at `loader`, which drives the steps: `jit` (Python to LLVM bitcode), `link` (bitcode to machine code) and `cache`.
"""
