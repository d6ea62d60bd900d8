import ast
import string

import jinja2
import pytest

from seqdemo.errors import Phrase
from seqdemo.models.addition import adder
from seqdemo.models.text import cells as text_cells
from seqdemo.models.text.architectures import ARCHITECTURES
from seqdemo.proofreader.gaps.kinds import LABELS
from seqdemo.store.deploy import PACKAGE
from seqdemo.store.find import BUNDLED, open_model
from seqdemo.web.views.render import CATALOGS, t

TRANSLATED = {
    "t",
    "label",
    "translate",
    "InputError",
    "Phrase",
    "NoColumnError",
    "check_number",
    "check_whole_number",
    "check_flag",
}


def english_texts():
    yield from [*adder.FEATURES, *text_cells.FEATURES]
    yield from (architecture.title for architecture in ARCHITECTURES.values())
    yield from (kind.reason for kind in LABELS if kind.reason)
    english_only = {
        *PACKAGE.glob("cli/**/*.py"),
        PACKAGE / "store/folder.py",
        PACKAGE / "terminal.py",
    }
    for file in PACKAGE.rglob("*.py"):
        callers = {"translate"} if file in english_only else TRANSLATED
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in callers:
                assert not isinstance(node.args[0], ast.JoinedStr), f"an f-string in {file}"
                yield from [node.args[0].value] if isinstance(node.args[0], ast.Constant) else []
    for file in PACKAGE.rglob("*.html"):
        for call in jinja2.Environment().parse(file.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(call.node, "name", "") == "t" and isinstance(
                call.args[0], jinja2.nodes.Const
            ):
                yield call.args[0].value
    for name in BUNDLED:
        for figure in open_model(name).history().figures:
            yield from (figure.name, figure.data)


def fields(text):
    return {tuple(field) for _, *field in string.Formatter().parse(text) if field[0]}


@pytest.mark.parametrize("language", ["ko", "ja"])
def test_no_key_is_missing_or_left_over(language):
    assert set(CATALOGS[language]) == set(english_texts())
    for english, translated in CATALOGS[language].items():
        assert fields(translated) == fields(english), english


def test_values_are_escaped_and_option_names_translated():
    assert "<img" not in t("The true sum is {truth}.", truth="<img>")
    assert "시드" in t("{name} must be a whole number.", name=Phrase("seed"))
