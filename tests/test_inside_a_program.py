"""Adder and Writer must be good guests in someone else's program."""

import multiprocessing
import pickle

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from seqdemo.fast.threads import _libraries, one_thread
from tests.helpers import python

PROGRAM = """
import multiprocessing, sys
from seqdemo import Adder, Writer

adder, writer = Adder.load(), Writer.load("shakespeare-word")
first = writer.generate(length=5, seed=1).text
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map_async(adder.add, ["1+2", "1000+1"]).get(60))
    written = pool.apply_async(writer.generate, kwds={"length": 5, "seed": 1}).get(60)
print(written.text == first, {"keras", "tensorflow", "regex"} & set(sys.modules))
"""


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_they_work_in_a_forked_pool_and_without_keras():
    done = python("-c", PROGRAM)
    assert done.stdout == "3 1001\nTrue set()\n", done.stderr


def test_they_can_be_pickled(adder, char_writer):
    assert pickle.loads(pickle.dumps(adder)).add("123+456") == adder.add("123+456")
    assert pickle.loads(pickle.dumps(char_writer)).score("Ay.") == char_writer.score("Ay.")


def test_the_programs_own_thread_count_comes_back(char_writer):
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    _libraries.cache_clear()  # an earlier test may have loaded one more BLAS, such as SciPy's
    with threadpool_limits(2, "blas"):
        before = counts()
        with one_thread():
            assert counts() <= {1}
        for _ in char_writer.stream(length=2):
            assert counts() == before
