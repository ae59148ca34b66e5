"""NetLogo's reporters in Python, with its argument order and its edge cases.

In a name, `-` becomes `_`, `?` is dropped, and a keyword gains `_`. Several names are also
Python's own, so import the module and write `nl.map`, `nl.sum`:

>>> from knnlab import netlogo as nl
>>> nl.modes(nl.map(nl.last, [[0.5, "a"], [1, "b"], [2, "b"]]))
['b']

`df` is the DF library, and `textbook` is k-NN written with these reporters.
"""

from knnlab.netlogo.agentsets import (
    all,
    any,
    ask,
    count,
    distance,
    in_radius,
    max_n_of,
    max_one_of,
    min_n_of,
    min_one_of,
    of,
    sort_on,
    with_,
)
from knnlab.netlogo.arithmetic import (
    max,
    mean,
    median,
    min,
    mod,
    precision,
    round,
    standard_deviation,
    sum,
    variance,
)
from knnlab.netlogo.chance import n_of, one_of, random, random_float, random_seed, shuffle
from knnlab.netlogo.lists import (
    but_first,
    but_last,
    empty,
    first,
    fput,
    item,
    last,
    length,
    lput,
    member,
    modes,
    position,
    remove,
    remove_duplicates,
    remove_item,
    replace_item,
    reverse,
    sentence,
    sort,
    sublist,
    word,
)
from knnlab.netlogo.loops import filter, foreach, map, n_values, range, reduce, sort_by

__all__ = [
    "all", "any", "ask", "but_first", "but_last", "count", "distance", "empty", "filter", "first",
    "foreach", "fput", "in_radius", "item", "last", "length", "lput", "map", "max", "max_n_of",
    "max_one_of", "mean", "median", "member", "min", "min_n_of", "min_one_of", "mod", "modes",
    "n_of", "n_values", "of", "one_of", "position", "precision", "random", "random_float",
    "random_seed", "range", "reduce", "remove", "remove_duplicates", "remove_item",
    "replace_item", "reverse", "round", "sentence", "shuffle", "sort", "sort_by", "sort_on",
    "standard_deviation", "sublist", "sum", "variance", "with_", "word",
]  # fmt: skip
