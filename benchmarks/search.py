"""Time `knnlab.nearest` against the fastest peer for each case, index building included.

    python benchmarks/search.py                  every case, and then peak memory
    python benchmarks/search.py lattice d=2      the cases whose names have all these words
    python benchmarks/search.py memory           peak memory alone

Imports and the loading of compiled code are left out of the times, for everyone.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

import numpy as np
from cases import CASES, Case
from peers import Search, peers_for
from threadpoolctl import threadpool_info
from timing import best_time, peak_memory

import knnlab
from knnlab.knn.methods import warm_up
from knnlab.knn.methods.threads import cores

PATIENCE = 0.1  # seconds for which a short job is repeated
HOPELESS = 2.5  # a peer is timed in full unless a trial puts it this many times behind another
MEMORY_CASES = [
    Case("euclidean", "uniform", 3, 1_000_000, 200_000, (10,)),
    Case("euclidean", "uniform", 64, 200_000, 200, (10,)),
]


@dataclass(frozen=True)
class Race:
    case: Case
    k: int
    ours: float
    theirs: float
    peer: str

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def __str__(self) -> str:
        times = f"{1e3 * self.ours:9.2f} {1e3 * self.theirs:9.2f}"
        return f"{self.case.name(self.k):<56}{times} {self.ratio:6.2f}x  {self.peer}"


def ours(case: Case, examples: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    distance = case.distance.partition("-")[0]
    p = case.p if distance == "minkowski" else None
    return knnlab.nearest(examples, queries, k, distance=distance, p=p)[0]


def build(peer: Callable[..., Search], case: Case, examples: np.ndarray) -> Search:
    """A peer's search for this case. The cosine goes by rows of length 1, which suit every peer."""
    if case.distance != "cosine":
        return peer(examples, case.p)
    search = peer(examples / np.linalg.norm(examples, axis=1, keepdims=True), 2)
    return lambda queries, k: search(queries / np.linalg.norm(queries, axis=1)[:, None], k) ** 2 / 2


def races(case: Case, ks: list[int]) -> Iterator[Race]:
    examples, queries = case.data()
    built = {
        peer.__name__: best_time(partial(build, peer, case, examples), PATIENCE / 4)
        for peer in peers_for(case.columns, case.p)
    }
    for k in ks:
        our_time, distances = best_time(partial(ours, case, examples, queries, k), PATIENCE)
        times: dict[str, float] = {}
        guesses = {name: guess(*built[name], queries, k, case) for name in built}
        for name in sorted(guesses, key=guesses.__getitem__):
            if not times or guesses[name] < HOPELESS * min(times.values()):
                building, search = built[name]
                searching, theirs = best_time(partial(search, queries, k), PATIENCE)
                check(case, name, examples, distances, theirs.reshape(distances.shape))
                times[name] = building + searching
        fastest = min(times, key=times.__getitem__)
        yield Race(case, k, our_time, times[fastest], fastest)


def guess(building: float, search: Search, queries: np.ndarray, k: int, case: Case) -> float:
    """A peer's seconds for all the queries, from what a few more add to the time for a few."""
    few = max(24, len(queries) // 400 if case.columns < 8 else 0)
    short, long = (best_time(partial(search, queries[:m], k), 0.002)[0] for m in (few, 3 * few))
    return building + short + max(0, long - short) * (len(queries) - few) / (2 * few)


def check(
    case: Case, peer: str, examples: np.ndarray, ours: np.ndarray, theirs: np.ndarray
) -> None:
    """Stop unless the distances agree. Rows may differ, since peers break ties as they like."""
    slack = 1e-12
    if peer in ("faiss_flat", "sklearn_brute"):
        # These expand (x - q) ** 2, and so err by a share of the rows' own lengths.
        share = 1e-5 if peer == "faiss_flat" else 1e-13
        length = 1 if case.distance == "cosine" else np.linalg.norm(examples[:1000], axis=1).max()
        slack = share * length
        if case.p == 2 and case.distance != "cosine":
            ours, theirs, slack = ours**2, theirs**2, share * length**2
    tolerance = 1e-5 if peer == "faiss_flat" else 1e-8
    np.testing.assert_allclose(theirs, ours, tolerance, slack, err_msg=f"{peer} on {case}")


def summarise(results: list[Race]) -> None:
    groups = defaultdict(list)
    for race in results:
        case = race.case
        for group in "all", case.distance, case.kind, f"d={case.columns}", f"k={race.k}":
            groups[group].append(race.ratio)
    print("\nTimes as fast as the fastest peer")
    for group, ratios in sorted(groups.items(), key=lambda item: ("=" in item[0], item[0][:2])):
        mean = f"geometric mean {geometric_mean(ratios):5.2f}"
        print(f"{group:<15}{len(ratios):4} cases  {mean}  lowest {min(ratios):5.2f}")
    behind = [race for race in results if race.ratio < 1]
    slow = sum(race.ours > 0.01 for race in behind)
    print(f"\nBehind in {len(behind)} cases, of which {slow} take over 10 ms", *behind, sep="\n")


def memory(case: Case, peer: Callable[..., Search] | None) -> float:
    examples, queries = case.data()
    if peer is None:
        warm_up()
        return peak_memory(lambda: ours(case, examples, queries, case.ks[0]))
    return peak_memory(lambda: build(peer, case, examples)(queries, case.ks[0]))


def compare_memory() -> None:
    print("\nPeak megabytes beyond the data, each in a fresh process")
    for case in MEMORY_CASES:
        wanted = ("pykdtree", "ckdtree") if case.columns < 8 else ("faiss_flat", "sklearn_brute")
        peers = [peer for peer in peers_for(case.columns, case.p) if peer.__name__ in wanted]
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            peaks = list(pool.map(partial(memory, case), [None, *peers]))
        names = ["knnlab", *(peer.__name__ for peer in peers)]
        figures = ", ".join(f"{name} {peak:.0f}" for name, peak in zip(names, peaks, strict=True))
        print(f"{case.name(case.ks[0]):<56}{figures}")


def main(words: list[str]) -> None:
    warm_up()
    print(f"Threads: knnlab {cores()}")
    for pool in threadpool_info():
        print(f"  {pool['prefix']} {pool['num_threads']} {pool.get('architecture') or ''}")
    print(f"\n{'case':<56}knnlab ms   peer ms   ratio  fastest peer")
    results = []
    for case in CASES:
        ks = [k for k in case.ks if set(words) <= set(case.name(k).split())]
        for race in races(case, ks) if ks else ():
            print(race, flush=True)
            results.append(race)
    if results:
        summarise(results)
    if words in ([], ["memory"]):
        compare_memory()
    elif not results:
        sys.exit(f"No case's name has all of {words}. One is: {CASES[0].name(1)}")


if __name__ == "__main__":
    main(sys.argv[1:])
