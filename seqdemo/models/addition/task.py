"""Addition: three networks and four recipes. They need no corpus, as sums can be made up."""

from typing import Any

from seqdemo.models.addition.adder import Adder, load_solver
from seqdemo.models.addition.attention import AttentionSettings
from seqdemo.models.addition.columns import ColumnSettings
from seqdemo.models.addition.seq2seq import Seq2SeqSettings
from seqdemo.models.task import CELL_HELP, Exercise, Preset, Task, later
from seqdemo.store.folder import ModelFolder

KERAS_FORMS = {
    "seq2seq": later("seqdemo.models.addition.seq2seq_keras:KerasSeq2Seq"),
    "attention": later("seqdemo.models.addition.attention_keras:KerasAttentionNetwork"),
    "columns": later("seqdemo.models.addition.columns_keras:KerasColumnNetwork"),
}


def load_network(folder: ModelFolder) -> Any:
    settings = load_solver(folder).network.settings
    network = KERAS_FORMS[settings.kind](settings)
    folder.load_weights(network)
    return network


ADDITION = Task(
    name="addition",
    open=Adder.open,
    load_keras=load_network,
    pipeline_tag="text-generation",
    usage="seqdemo add 7+8 --model MODEL",
    summary="a network that adds",
    presets={
        "good": Preset(
            about="an encoder-decoder",
            settings=Seq2SeqSettings(),
            recipe=later("seqdemo.models.addition.seq2seq_keras:Seq2SeqRecipe"),
            course=later("seqdemo.models.addition.seq2seq_course:Seq2SeqCourse"),
            plan={"steps": 40_000, "batch_size": 128, "learning_rate": 6e-3, "weight_decay": 0.02},
        ),
        "classic": Preset(
            about="the same as tutorials train it",
            settings=Seq2SeqSettings(lowest_first=False),
            recipe=later("seqdemo.models.addition.seq2seq_keras:ClassicRecipe"),
            plan={"steps": 20_000, "batch_size": 100, "learning_rate": 1e-3, "plain": True},
        ),
        "attention": Preset(
            about="one that looks back at the question",
            settings=AttentionSettings(walks=True),
            recipe=later("seqdemo.models.addition.attention_keras:AttentionRecipe"),
            plan={"steps": 5_000, "batch_size": 64, "learning_rate": 1e-2, "patience": 0},
        ),
        "long": Preset(
            about="the column network",
            settings=ColumnSettings(),
            recipe=later("seqdemo.models.addition.columns_keras:ColumnRecipe"),
            plan={"steps": 3_000, "batch_size": 128, "learning_rate": 1e-2},
        ),
    },
    network_options={
        "digits": "of the longest number in training",
        "cell": CELL_HELP,
        "units": "in each layer",
        "layers": "layers",
        "reverse_input": "read the question from its end",
        "heads": "of the attention; with 0 there is none",
    },
    exercise=Exercise(
        title="An adder",
        choices={
            "cell": "lstm",
            "units": 64,
            "layers": 1,
            "learning_rate": 0.03,
            "digits": 2,
            "reverse_input": False,
        },
        fixed={"steps": 6_000, "batch_size": 128, "weight_decay": 0.08, "patience": 10},
        # Asking a large network a million sums would take longer than its training.
        shortcuts={"checked_digits": 2},
        fixed_in_browser={"batch_size": 64},
        shortcuts_in_browser={"validation_size": 1_000},
    ),
)
