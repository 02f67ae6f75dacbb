"""Parameters for tests that run briefly in `make test`, and at length in `make test-heavy`."""

import pytest


def heavy(*values, **options):
    """One case, for `parametrize`, that only `make test-heavy` runs."""
    return pytest.param(*values, marks=pytest.mark.heavy, **options)


def heavy_except(quick, cases):
    """All the cases, of which `make test` runs only the quick ones."""
    assert all(case in cases for case in quick)
    return [case if case in quick else heavy(case) for case in cases]
