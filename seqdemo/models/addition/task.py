"""Addition: three networks and four recipes."""

from typing import Any

from seqdemo.models.addition import recipes
from seqdemo.models.addition.adder import Adder
from seqdemo.models.addition.solvers import load_solver
from seqdemo.models.task import CELL_HELP, Task
from seqdemo.store.folder import ModelFolder


def load_network(folder: ModelFolder) -> Any:
    settings = load_solver(folder).settings
    return folder.load_weights(recipes.KERAS_FORMS[settings.kind](settings)).portable()


ADDITION = Task(
    name="addition",
    open=Adder.open,
    load_keras=load_network,
    pipeline_tag="text-generation",
    usage="seqdemo add 7+8 --model MODEL",
    recipes={
        "good": recipes.Seq2SeqRecipe,
        "classic": recipes.ClassicRecipe,
        "attention": recipes.AttentionRecipe,
        "long": recipes.ColumnRecipe,
    },
    network_options={
        "digits": "of the longest number in training",
        "cell": CELL_HELP,
        "units": "in each layer",
        "layers": "layers",
        "reverse_input": "read the question from its end",
        "heads": "of the attention; with 0 there is none",
    },
)
