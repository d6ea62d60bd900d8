import re

from seqdemo.proofreader.documents import EXTENSIONS
from seqdemo.proofreader.documents.saving import ZIPPED
from tests.helpers import ROOT


def test_vs_code_hands_over_every_text_format():
    script = (ROOT / "editors/vscode/extension.js").read_text()
    listed = re.search('EXTENSIONS = "(.*)"', script)[1].lower().split(",")
    assert set(listed) == {one[1:] for one, format in EXTENSIONS.items() if format not in ZIPPED}
