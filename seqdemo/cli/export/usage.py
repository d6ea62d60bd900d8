"""The programs that `seqdemo export` prints. Each turns text into an answer, with only the file."""

from pathlib import Path
from string import Template

from seqdemo.models.addition.solvers import load_solver
from seqdemo.models.memory.recaller import Recaller
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.tagger import WIDTH_STEP
from seqdemo.models.text.writer import Writer
from seqdemo.store.folder import ModelFolder

# Inside a .keras file.
VOCABULARY, LEXICON = "assets/vocabulary.json", "assets/lexicon.bin"

KERAS = """\
import json, re, zipfile

import keras
import numpy as np
$imports
FILE = $file
network = keras.saving.load_model(FILE)
vocabulary = json.loads(zipfile.ZipFile(FILE).read("$vocabulary"))

"""

SEQ2SEQ = """\
def add(question):  # of numbers with up to $digits digits
    questions = np.array([[vocabulary.index(c) for c in question.ljust($length)$reading]])
    answers = np.zeros((1, $places), int)
    for n in range(answers.shape[1]):  # each digit is written from those before it
        answers[0, n] = network.predict_on_batch([questions, answers])[0, n].argmax()
    return "".join(vocabulary[i] for i in answers[0]).partition(" ")[0]$writing

print(add("$question"))
"""

ATTENTION = """\
def add(question):
    questions = np.array([[vocabulary.index(c) for c in " " + question]])
    answers = np.zeros((1, max(map(len, question.split("+"))) + 1), int)
    for n in range(answers.shape[1]):  # each digit is written from those before it
        answers[0, n] = np.argmax(network(questions, answers)[0, n])
    return "".join(vocabulary[i] for i in answers[0]).partition(" ")[0][::-1]

print(add("$question"))
"""

COLUMNS = """\
def add(question):
    numbers = question.split("+")
    width = max(map(len, numbers)) + 1  # with room for the last carry
    columns = np.array([[int(c) for c in n.zfill(width)[::-1]] for n in numbers]).T
    digits = np.argmax(network(columns[None])[0], axis=-1)
    return "".join(vocabulary[i] for i in digits[::-1]).lstrip("0") or "0"

print(add("$question"))
"""

MEMORY = """\
def recall(question):
    ids = np.array([[vocabulary.index(c) for c in question]])
    return vocabulary[network.predict_on_batch(ids).argmax()]

print(recall("$question"))
"""

TEXT = r"""def write(text, length=$length):
    tokens = $split
    ids = [vocabulary.index(t) if t in vocabulary else 0 for t in ["\n", *tokens]]  # 0 is unknown
    row = np.array([ids + [0] * length])  # of one size, so that Keras compiles once
    for n in range(len(ids), row.shape[1]):
        row[0, n] = 1 + network.predict_on_batch(row)[0, n - 1, 1:].argmax()  # the likeliest
        token = vocabulary[row[0, n]]
        text += $spelled
    return text

print(write($prompt))
"""
UNITS = {
    "char": {"length": "40", "split": "list(text)", "spelled": "token"},
    "word": {
        "length": "12",
        "split": r"""re.findall(r"'?\w+(?:(?:[-']|(?<=\d)[.,](?=\d))\w+)*'?|--|\S|\n", text)""",
        "spelled": r"""" " + token if re.match(r"\S'?\w", text[-1:] + token) else token""",
    },
}

SPACING = r"""tables = [{gram: n for n, gram in enumerate(grams, 1)} for grams in vocabulary]

def space(line):  # which has no spaces. The network alone: no judge, and no rules
    text = re.sub("[0-9]", "0", line).replace("`", "t")
    text = "\n\n" + text + "\n" * ($step + 1 - (len(line) + 1) % $step)  # padded as in training
    grams = [(b, b + c, a + b + c) for a, b, c in zip(text, text[1:], text[2:])]
    ids = [[table.get(gram, 0) for table, gram in zip(tables, here)] for here in grams]
    logits = network.predict_on_batch(np.array([ids]))[0, 1:, 0]
    return "".join(c + " " if logit > 0 else c for c, logit in zip(line, logits)).strip()

print(space("$line"))
"""

JUDGE_IMPORTS = """
# The judge is made of stock layers, but seqdemo works out what it reads.
from seqdemo import Spacer
from seqdemo.models.spacing.features import Features
from seqdemo.proofreader.deciding.judge import Text, inputs_for
from seqdemo.proofreader.deciding.lexicon import Lexicon
from seqdemo.proofreader.deciding.typing_clues import typing_clues
from seqdemo.proofreader.gaps.layout import Layout
"""
JUDGE = """\
features, spacer = Features(vocabulary["grams"]), Spacer.load()
lexicon = Lexicon(np.frombuffer(zipfile.ZipFile(FILE).read("$lexicon"), "<u4"))

def judge(line):  # as it was typed. For each gap, the probability that a space belongs there
    layout = Layout(line)
    gaps = np.arange(len(layout) - 1)
    ids, facts = inputs_for(Text.as_typed(layout), gaps, features, lexicon)
    clues = typing_clues(layout, spacer.tagger.logits(layout.codes, layout.lines), gaps, False)
    kinds, logits = network.predict_on_batch([ids, facts, clues])
    return 1 / (1 + np.exp(-logits))

print(judge("나도 할수 있다").round(2))
"""

KINDS = """\
network.summary()  # the judge has replaced this kind of model, and nothing runs one any more
"""

ONNX = """\
import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession($file)

def space(lines):  # which have no spaces. The network alone: no judge, and no rules
    codes = np.zeros((len(lines), max(map(len, lines))), np.int64)  # 0 pads the shorter rows
    for row, line in zip(codes, lines):
        row[: len(line)] = [ord(c) for c in line]
    [probabilities] = session.run(["space"], {"codes": codes})
    return [
        "".join(c + " " if p > 0.5 else c for c, p in zip(line, row))
        for line, row in zip(lines, probabilities)
    ]

print(*space(["$line"]))
"""


def onnx_lines(folder: ModelFolder, file: Path) -> str:
    return _fill(ONNX, file=repr(str(file)), line=_unspaced(folder))


def keras_lines(folder: ModelFolder, file: Path, module: str) -> str:
    """`module` is that of the network's class."""
    imports = JUDGE_IMPORTS if folder.config.task == "judge" else ""
    if module.startswith("seqdemo."):
        imports = f"\nimport {module}  # registers the network's class\n"
    use = _use(folder)
    start = KERAS if "re." in use else KERAS.replace(" re,", "")
    return _fill(start, imports=imports, file=repr(str(file)), vocabulary=VOCABULARY) + use


def _use(folder: ModelFolder) -> str:
    match folder.config.task:
        case "addition":
            return _adding(folder)
        case "memory":
            return _fill(MEMORY, question=Recaller.open(folder).example(seed=0))
        case "text":
            writer = Writer.open(folder)
            return _fill(
                TEXT, prompt=repr(writer.suggest_prompt()), **UNITS[writer.vocabulary.unit]
            )
        case "spacing":
            return _fill(SPACING, step=WIDTH_STEP, line=_unspaced(folder))
        case "judge":
            return _fill(JUDGE, lexicon=LEXICON)
    return KINDS


def _adding(folder: ModelFolder) -> str:
    settings = load_solver(folder).settings
    question = "+".join(number[: settings.digits] for number in ("535", "61"))
    if settings.kind != "seq2seq":
        return _fill(ATTENTION if settings.kind == "attention" else COLUMNS, question=question)
    return _fill(
        SEQ2SEQ,
        digits=settings.digits,
        length=2 * settings.digits + 1,
        places=settings.digits + 1,
        reading="[::-1]" * settings.reverse_input,
        writing="[::-1]" * settings.lowest_first,
        question=question,
    )


def _unspaced(folder: ModelFolder) -> str:
    return "나는학교에간다" if folder.settings(SpacingSettings).is_korean else "tobeornottobe"


def _fill(program: str, **values: object) -> str:
    return Template(program).substitute(values)
