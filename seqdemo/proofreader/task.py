"""The Tasks of the Spacer's two models: the network in models/spacing, and the judge."""

from argparse import ArgumentTypeError
from pathlib import Path

from seqdemo.errors import TrainingError
from seqdemo.models.task import Options, Task, corpus_options, later
from seqdemo.proofreader.deciding.judge import Judge
from seqdemo.proofreader.documents.columns import COLUMN_OPTIONS
from seqdemo.proofreader.recipe import STARTERS, ProseRecipe, SmallRecipe
from seqdemo.proofreader.spacer import Spacer
from seqdemo.store.folder import ModelFolder
from seqdemo.terminal import number
from seqdemo.training.vectors import read_vectors

FINE_TUNING = {"steps": 500, "learning_rate": 3e-4, "weight_decay": 0.0}


def weight(text: str) -> tuple[str, float]:
    pattern, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError("write PATTERN=NUMBER, such as 'news*=3'")
    return pattern, number(float, 0.001, 1000)(value)


WEIGHT_OPTION: Options = {
    "type": weight,
    "nargs": "+",
    "default": [],
    "metavar": "PATTERN=N",
    "help": "read the files with such names N times as often; the first match counts",
}


def complete(given: Options) -> Options:
    if "parent" in given:
        if "embedding" in given:
            raise TrainingError("--embedding can't be used with --from: that model has its own.")
        return FINE_TUNING | given
    if "embedding" in given:
        vectors = read_vectors(given["embedding"])
        by_character = dict(zip(vectors.index_to_key, vectors.vectors, strict=True))
        return given | {"embedding": by_character, "character_embedding": vectors.vector_size}
    return given


SPACING = Task(
    name="spacing",
    open=Spacer,
    load_keras=later("seqdemo.models.spacing.network_keras:load_network"),
    pipeline_tag="token-classification",
    usage="seqdemo space FILE --model MODEL",
    recipes={"spacing": ProseRecipe, "small": SmallRecipe},
    network_options={
        "character_embedding": "numbers for each character",
        "pair_embedding": "for each pair",
        "triple_embedding": "for each triple",
        "units": "in each layer",
        "convolutions": "between the first one and the LSTM",
        "layers": "bidirectional LSTMs",
        "dropout": "the fraction of units that training drops",
        "backward": "the LSTM reads only forwards",
        "convolve": "each convolution sees one character, and not its neighbours",
        "ngrams": "no pairs and triples of characters",
    },
    data_options={
        **corpus_options("download a part of Korean Wikipedia"),
        "starter": {"choices": STARTERS, "help": "a short text that comes with seqdemo"},
        "language": {
            "metavar": "CODE",
            "help": "the corpus's, such as en; default: ko if it has Korean, and otherwise und",
        },
        **COLUMN_OPTIONS,
        "weight": WEIGHT_OPTION,
        "recount": {
            "action": "store_true",
            "help": "with --from: choose the pairs and triples anew, for a large corpus",
        },
        "teacher": {"metavar": "MODEL", "help": "learn from this model's probabilities"},
        "embedding": {"type": Path, "metavar": "FILE", "help": "from train.embedding"},
    },
    complete=complete,
    # TensorFlow leaves its faster convolutions off on some processors.
    environment={"TF_ENABLE_ONEDNN_OPTS": "1"},
)

JUDGE = Task(  # `python -m train.judge` trains it
    name="judge",
    open=Judge,
    load_keras=later("seqdemo.models.judge.network_keras:load_network"),
    pipeline_tag="token-classification",
)

KINDS = Task(
    name="kinds",
    open=ModelFolder.check_whole,
    load_keras=later("seqdemo.models.judge.kinds_keras:load_network"),
    pipeline_tag="token-classification",
)
