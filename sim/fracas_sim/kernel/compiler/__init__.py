"""Compiles the kernel's Python to machine code, and calls it. No other package imports Numba or llvmlite.

`loader` calls the kernel. `program` drives the steps: `jit` (Python to typed IR), `lowering` (to LLVM bitcode), `link`
(to machine code) and `cache`.
"""
