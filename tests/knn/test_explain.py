"""A worked verdict names exactly the classes that can win or draw."""

from fractions import Fraction

import numpy as np
import pytest
from exact import choices, leaders, tally

from knnlab.knn.explain import explain
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings
from knnlab.knn.votes import Voters


@pytest.mark.parametrize("kernel", ["rectangular", "rank", "inv_floor", "triangular"])
def test_the_contenders_are_those_of_every_valid_choice(kernel):
    rng, partial = np.random.default_rng(0), 0
    for _ in range(300):
        places, labels = rng.integers(-3, 4, 9), rng.integers(4, size=9)
        settings = Settings(k=rng.integers(1, 9), kernel=kernel)
        voters = Voters(Index(places[:, None], settings), labels, classes=4)
        (block,) = voters.index.search([[0]], settings.k)
        distances = [Fraction(abs(place)) for place in places.tolist()]
        every = [tally(distances, labels, rows, kernel) for rows in choices(distances, settings.k)]
        expected = sorted(set().union(*map(leaders, every)))
        assert explain(voters, block, 0, settings).contenders.tolist() == expected
        partial += 1 < len(expected) < 4
    assert partial > 20
