"""Exact nearest-neighbour search. `Searcher` picks the fastest of several methods.

Read `plain` first: it is the whole idea, and the other files only reach its answer sooner.

- The methods: `plain`, `product`, `scan`, `tree` (with `halving`, `underestimates`) and `sieve`
  (with `rounding`, `pairs`).
- Choosing one: `searcher`, `costs`.
- What the compiled ones share: `best`, `powers`, `lanes`, `compiling`, `threads`.
"""

from knnlab.knn.methods.searcher import Searcher, warm_up

__all__ = ["Searcher", "warm_up"]
