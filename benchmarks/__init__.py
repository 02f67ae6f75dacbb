"""Benchmarks, and the guard, which is CI's check for regressions. docs/performance.md has their results."""
