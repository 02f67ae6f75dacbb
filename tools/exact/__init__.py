"""Exact answers for the small fights in tests/exact/cases, with `simple` tactics on every side.

Nothing is sampled: the probability of every state of the fight is carried from one turn to the next. The rules are
written from the rules pages in docs and from docs/tactics.md, and cite them by number. This package must import
nothing of Fracas, or it would stop being an independent check on the engine. tests/exact/cases/README.md lists its
files.
"""
