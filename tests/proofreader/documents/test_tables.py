import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import InputError
from seqdemo.proofreader import documents
from tests.proofreader.documents.samples import fix, joined, seeds, squeezed

cells = joined('"', ",", ";", "\t", "\n", "\r\n", "=")


@given(
    st.lists(st.tuples(cells, cells, cells), max_size=4),
    st.sampled_from([("a.csv", ","), ("a.CSV", ";"), ("a.tsv", "\t")]),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    seeds,
)
def test_csv_keeps_all_but_the_spaces_inside_chosen_cells(rows, kind, quoting, encoding, seed):
    (name, delimiter), stream = kind, io.StringIO(newline="")
    rows = [("이름은", "하는말", "또"), *rows]
    csv.writer(stream, delimiter=delimiter, quoting=quoting).writerows(rows)
    old = stream.getvalue().encode(encoding)
    new = fix(old, name, seed, columns="하는말", encoding=encoding)
    space = " ".encode(encoding.replace("16", "16-le").removesuffix("-sig"))
    assert new.replace(space, b"") == old.replace(space, b"")
    found = list(csv.reader(io.StringIO(new.decode(encoding), newline=""), delimiter=delimiter))
    assert squeezed(found) == squeezed(rows)
    assert tuple(found[0]) == rows[0]
    for (a, b, c), (new_a, new_b, new_c) in zip(rows, found, strict=True):
        assert (a, c) == (new_a, new_c)
        assert (b[:1], b[-1:]) == (new_b[:1], new_b[-1:])


@pytest.mark.parametrize(
    "template",
    [
        "하는이,하는말\n나는나,{}\n",
        '하는이;하는말\r\n1,5;"{}"\r\n\r\n;\r\n2,5;{}',
        "나는제목,\n\n하는이,하는말\n나는나,{}\n",
        "나는제목\n쓰는날,2024\n번호,하는이,하는말\n1,나는나,{}\n2,,{}\n",
        "sep=|\n하는이|하는말\n나는나|{}\n",
        ",하는말\n0,{}\n1,{}\n",
        '하는이, 하는말\n"나는, 나", "{}, ""{}"""\n',
        "하는말\n{}\n{}; 끝\n=나는수식\n",
        '"하는\n이",하는말\r나는나,{}\r',
    ],
)
def test_csv_as_people_save_it(template):
    old, new = (template.replace("{}", text) for text in ("나는학교 에간다", "나는 학교에 간다"))
    assert fix(old, "a.csv", columns=["하는말"]) == new
    assert "하는말" in documents.list_columns(old.encode(), "a.csv")
    assert fix(old, "a.csv", all_columns=True) == new.replace("나는나", "나는 나")


def test_tsv_that_quotes_nothing():
    assert fix('id\t말\n1\t"나는" 학교에간다\n', "a.tsv", columns="말").endswith('" 학교에 간다\n')


values = st.recursive(
    st.one_of(joined('"', "\\", "\n", "{", "}", '":', "\\u0020"), st.floats(0, 9), st.none()),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["하는말", "하는 이"]), inner)
    ),
    max_leaves=8,
)


@given(values, st.booleans(), st.sampled_from([None, 2]), seeds)
def test_json_keeps_all_but_the_spaces_in_chosen_values(value, escaped, indent, seed):
    def comparable(item, chosen=False):
        if isinstance(item, dict):
            return [(key, comparable(v, chosen or key == "하는말")) for key, v in item.items()]
        if isinstance(item, list):
            return [comparable(v, chosen) for v in item]
        return squeezed(item) if chosen else item

    value = {"하는말": "", "그 밖": value}
    old = json.dumps(value, ensure_ascii=escaped, indent=indent)
    new = fix(old, "a.json", seed, columns="하는말")
    assert squeezed(new) == squeezed(old)
    assert comparable(json.loads(new)) == comparable(value)


def test_json_escapes_numbers_and_lines_stay():
    text = json.dumps("😀나는학교 에\n간다")
    template = '{"n":1.50E3, "a":[{"b":"나는나"},%s],"c":"나는나"}\r\n\r\n{"a":"나는\\u0020에"}'
    new = (template % json.dumps("😀나는 학교에\n간다")).replace("나는나", "나는 나", 1)
    assert fix(template % text, "a.jsonl", columns="a") == new
    assert documents.list_columns(new.encode(), "a.jsonl") == ["b", "a", "c"]
    assert documents.list_columns(b'{"a": {"0": "x", "1": "y"}}', "pandas.json") == ["a"]


@pytest.mark.parametrize(
    ("name", "text", "columns", "message"),
    [
        ("a.csv", "이름,말\n가,나\n", [], "choose what to space.*이름, 말"),
        ("a.json", '[{"이름": "가", "n": 1}]', [], "choose what to space.*: 이름$"),
        ("a.csv", "이름,말\n가,나\n", ["말", "글"], "no column '글'.*이름, 말"),
        ("a.csv", 'a,b\n1,2\n3,"가\n4,5\n', ["b"], "line 3.*never closed"),
        ("a.csv", "a,b\n1,2\n김, 이,가\n", ["b"], "line 3.*more cells"),
        ("a.jsonl", '{"a": 1}\n{"a": }\n', ["a"], "line 2.*column 7"),
        ("a.json", "[" * 100_000, ["a"], "nested too deeply"),
    ],
    ids=range(7),
)
def test_refusals_name_the_cause(name, text, columns, message):
    with pytest.raises(InputError, match=message):
        fix(text, name, columns=columns)
