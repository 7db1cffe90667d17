"""No edit of a good file gives a traceback or a hang. The targets are those that atheris runs."""

from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tools.fuzz import READERS, target_named

QUICK = {"letters": 60, "messages": 100, "pages": 200, "charts": 40, "maps": 60, "archives": 15}
NUMBER = st.integers(0, 2**20)
EDITS = st.lists(st.tuples(NUMBER, NUMBER, NUMBER), min_size=1, max_size=4)
target_of = cache(target_named)


def fuzz(reader, examples):
    target = target_of(reader)

    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=20_000,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(st.sampled_from(range(len(target.seeds))), EDITS)
    def survives(number, edits):
        seed = target.seeds[number]
        assert seed.read(target.edited(seed.data, edits)) in (True, False)

    survives()


@pytest.mark.parametrize("reader", READERS)
def test_an_edited_file_is_read_or_refused(reader):
    first = target_of(reader).seeds[0]
    assert first.read(first.data) and not first.read(b"\0")
    fuzz(reader, QUICK[reader])


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
def test_every_seed_is_good_and_many_more_edits_are_read_or_refused(reader):
    assert all(seed.read(seed.data) for seed in target_of(reader).seeds)
    fuzz(reader, 5 * QUICK[reader])
