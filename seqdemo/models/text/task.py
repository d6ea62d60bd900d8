"""Text: one recipe, which trains each of the networks in architectures.py."""

from seqdemo.errors import TrainingError
from seqdemo.models.task import Exercise, Options, Preset, Task, corpus_options, later
from seqdemo.models.text.architectures import ARCHITECTURES, USUAL
from seqdemo.models.text.network import LearningTextNetwork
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
    defaults = READING[unit] | ARCHITECTURES[recipe].defaults[unit]
    return defaults | {"recipe": recipe, "unit": unit} | given


def preset(name: str) -> Preset:
    it = ARCHITECTURES[name]
    by_character = it.settings(architecture=name, **it.defaults["char"])
    by_word = it.settings(architecture=name, unit="word", **it.defaults["word"])
    learns_in_numpy = issubclass(it.numpy_form, LearningTextNetwork)
    return Preset(
        about=f"a {it.title.lower()} network",
        settings=it.settings(architecture=name),
        recipe=later("seqdemo.models.text.recipe:make_recipe"),
        course=later("seqdemo.models.text.course:TextCourse.of") if learns_in_numpy else None,
        plan={"steps": 5_000, "batch_size": 32, "learning_rate": 3e-3, "weight_decay": 0.1},
        variants={name: by_character, "word" if name == USUAL else f"word {name}": by_word},
        title=it.title,
        small=it.small,
    )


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
    summary="a language model, by character or by word, on text in any language",
    presets={name: preset(name) for name in ARCHITECTURES},
    network_options=network_options(),
    recipe_options={
        **corpus_options("download Shakespeare from Project Gutenberg"),
        "window": {"type": number(int, 2, 4096), "help": f"tokens a row; {by_unit('window')}"},
        "min_count": {
            "type": number(int, 1),
            "help": f"rarer tokens are unknown; {by_unit('min_count')}",
        },
    },
    complete=complete,
    exercise=Exercise(
        title="A text model",
        choices={
            "recipe": USUAL,
            "cell": "lstm",
            "units": 128,
            "layers": 1,
            "learning_rate": 0.012,
        },
        fixed={"window": 48, "steps": 6_000, "batch_size": 24, "weight_decay": 0, "patience": 10},
        fixed_in_browser={"batch_size": 8},
        shortcuts_in_browser={"validation_size": 2_000},
    ),
)
