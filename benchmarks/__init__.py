"""Benchmarks, and the guard that CI runs. docs/performance.md has their figures."""
