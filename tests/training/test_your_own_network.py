"""Follow docs/your-own-network.md in a copy of the package."""

import re
import shutil

from tests.helpers import ROOT, english_corpus
from tests.training.forking import python

GUIDE = (ROOT / "docs/your-own-network.md").read_text("utf-8")
TRY_IT = """
import numpy as np
from seqdemo import Writer
from seqdemo.cli import main
from seqdemo.web.training.experiment import Experiment
from seqdemo.training import load_keras
from seqdemo.web.views.models import Models
from seqdemo.web.views.tabs.drawing import draw_prompt

command = "train text --recipe convolutional --context 3 --corpus my-text.txt --out mine"
try:
    main([*command.split(), "--units", "16", "--steps", "20", "--validations", "1"])
except SystemExit as end:
    assert not end.code
writer = Writer.load("mine")
made = writer.generate("The", length=20, seed=0)
ids = writer.vocabulary.ids("\\n" + made.text)
logits = np.asarray(load_keras("mine")(ids[None, :-1]))[0, -1, 1:]
probabilities = np.exp(logits) / np.exp(logits).sum()
assert np.isclose(made.tokens[-1].probability, probabilities[ids[-1] - 1], atol=1e-4)
assert len(writer.influence("The king").weights) == 8
[drawn] = draw_prompt(Models({"text": ["mine"]}), "mine", "The", None, "convolutional", 1).values()
assert ">Convolutional<" in drawn and "side_by_side = " in drawn  # its title, and its own code
assert f"{writer.next_tokens('The')[0].before:.1%}".replace(".0%", "%") in drawn
print(Experiment.of("text", recipe="convolutional").command(1))
"""


def test_three_files_add_a_network(tmp_path):
    skipped = shutil.ignore_patterns("*.safetensors")
    shutil.copytree(ROOT / "seqdemo", tmp_path / "seqdemo", ignore=skipped)
    files = re.findall(r"```python\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL)
    assert len(files) == 3
    for path, code in files:
        with (tmp_path / path).open("a", encoding="utf-8") as file:
            file.write(code)
    (tmp_path / "my-text.txt").write_text(english_corpus())
    done = python("-c", TRY_IT, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "--recipe convolutional --units 128" in done.stdout
