import json

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from seqdemo.store.folder import as_safetensors, parse_safetensors
from tests.helpers import python

SHAPES = array_shapes(min_dims=0, min_side=0, max_side=3)
ARRAYS = arrays(st.sampled_from([np.float16, np.float32, np.float64]), SHAPES)
WHOLE = safetensors.numpy.save({"a": np.ones((2, 3), np.float16), "b": np.ones(2, np.float32)})


@given(st.dictionaries(st.text(max_size=3), ARRAYS, min_size=1, max_size=4))
def test_it_reads_what_the_library_writes(written):
    read = parse_safetensors(safetensors.numpy.save(written, {"note": "anything"}))
    assert read.keys() == written.keys()
    for name, array in written.items():
        np.testing.assert_array_equal(read[name], array, strict=True)


def test_a_file_of_any_other_length_is_refused():
    for content in [*(WHOLE[:end] for end in range(len(WHOLE))), WHOLE + b"\0\0"]:
        with pytest.raises(ValueError):
            parse_safetensors(content)


@pytest.mark.parametrize(
    "change",
    [
        {"dtype": "O"},
        {"shape": [-1]},
        {"shape": [10**30]},
        {"shape": [2.0]},
        {"shape": None},
        {"data_offsets": [-4, 4]},
        {"data_offsets": [0, 10**30]},
        {"data_offsets": "04"},
    ],
)
def test_a_bad_header_is_refused(change):
    def file(entry):
        header = json.dumps({"a": entry}).encode()
        return len(header).to_bytes(8, "little") + header + bytes(4)

    good = {"dtype": "F16", "shape": [2], "data_offsets": [0, 4]}
    assert parse_safetensors(file(good))["a"].tolist() == [0, 0]
    with pytest.raises(ValueError):
        parse_safetensors(file(good | change))


def test_reading_a_model_needs_only_what_a_browser_has():
    absent = ["safetensors", "huggingface_hub", "yaml", "keras"]
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({absent}));"
        "import seqdemo.store.card; from seqdemo import Adder; print(Adder.load().add('1+2').text)"
    )
    assert python("-c", code).stdout == "3\n"


def test_what_we_write_is_what_the_library_writes():
    arrays = {
        "b.0": np.asfortranarray(np.arange(15, dtype=np.float16).reshape(3, 5)),
        "a.0": np.ones(1, np.float16),
        "table": np.arange(3, dtype=np.uint32),
    }
    in_rows = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    assert as_safetensors(arrays) == safetensors.numpy.save(in_rows)
