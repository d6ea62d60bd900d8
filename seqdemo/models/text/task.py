"""Text: a recipe for each of the networks in architectures.py."""

from seqdemo.errors import TrainingError
from seqdemo.models.task import Options, Task, corpus_options, later
from seqdemo.models.text.architectures import ARCHITECTURES, USUAL
from seqdemo.models.text.network import LearningTextNetwork, TextSettings
from seqdemo.models.text.recipe import TextRecipe
from seqdemo.models.text.vocabulary import Unit
from seqdemo.models.text.writer import Writer
from seqdemo.terminal import number

READING = {"char": {"window": 128, "min_count": 1}, "word": {"window": 64, "min_count": 3}}
FINE_TUNING = {"learning_rate": 5e-4}


def complete(given: Options) -> Options:
    """The defaults depend on the network and the unit. With --from, those are that model's."""
    recipe, unit = given.get("recipe", USUAL), given.get("unit", "char")
    if "parent" in given:
        parent = Writer.load(given["parent"])
        recipe, unit = parent.network.settings.architecture, parent.vocabulary.unit
        if given.get("recipe", recipe) != recipe:
            raise TrainingError(
                f"--recipe {given['recipe']} can't be used with --from: that is a {recipe} network."
            )
        given = FINE_TUNING | given | {"parent": parent}
    defaults = READING[unit] | dict(default_settings(recipe, unit))
    return defaults | {"recipe": recipe} | given


def recipe_for(name: str) -> type[TextRecipe]:
    architecture = ARCHITECTURES[name]

    class ItsRecipe(TextRecipe):
        about = f"a {architecture.title.lower()} network"
        settings = default_settings(name, "char")
        has_backward_pass = issubclass(architecture.numpy_form, LearningTextNetwork)

    return ItsRecipe


def default_settings(name: str, unit: Unit) -> TextSettings:
    architecture = ARCHITECTURES[name]
    return architecture.settings(architecture=name, unit=unit, **architecture.defaults[unit])


def network_options() -> dict[str, str]:
    """The settings of all architectures, and what each means."""
    meanings: dict[str, str] = {}
    for architecture in ARCHITECTURES.values():
        for name, field in architecture.settings.model_fields.items():
            meanings[name] = meanings.get(name) or field.description or name
    del meanings["architecture"]  # --recipe sets it
    return meanings


def by_unit(name: str) -> str:
    return f"default: {READING['char'][name]}, {READING['word'][name]} for word"


TEXT = Task(
    name="text",
    open=Writer.open,
    load_keras=later("seqdemo.models.text.network_keras:load_network"),
    pipeline_tag="text-generation",
    usage="seqdemo generate --model MODEL",
    recipes={name: recipe_for(name) for name in ARCHITECTURES},
    network_options=network_options(),
    data_options={
        **corpus_options("download Shakespeare from Project Gutenberg"),
        "window": {"type": number(int, 2, 4096), "help": f"tokens a row; {by_unit('window')}"},
        "min_count": {
            "type": number(int, 1),
            "help": f"rarer tokens are unknown; {by_unit('min_count')}",
        },
    },
    complete=complete,
    variants={
        "word" if name == USUAL else f"word {name}": default_settings(name, "word")
        for name in ARCHITECTURES
    },
)
