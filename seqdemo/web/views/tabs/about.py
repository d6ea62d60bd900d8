"""The "how it works" fold. All that it shows is read from the model's folder."""

from dataclasses import dataclass

from markupsafe import Markup

from seqdemo.languages import label
from seqdemo.models.layers import CELL_NAMES
from seqdemo.models.text.architectures import ARCHITECTURES, settings_of
from seqdemo.models.text.network import TextSettings
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.models.text.transformer import TransformerSettings
from seqdemo.store.folder import ModelFolder
from seqdemo.web.views.controls import Action, Fold, Updates, View
from seqdemo.web.views.model_names import in_a_line
from seqdemo.web.views.models import Shelf
from seqdemo.web.views.render import render, t

FOLD = Fold("how", label("How it works"), parts=[View("about")])


@dataclass(frozen=True)
class Layer:
    title: Markup
    size: str = ""
    recurrent: bool = False


def action(shelf: Shelf) -> Action:
    def show_about(model: str) -> Updates:
        sections = (
            render("about.about", folder.name, *_diagram(folder), folder.history())
            for folder in shelf.folders(model)
        )
        return {"about": "".join(sections)}

    return Action(handler=show_about, on=["model"], shows=["about"], at_start=True)


def _diagram(folder: ModelFolder) -> tuple[Markup, list[Layer]]:
    """A sentence or two on the network, and its layers in order."""
    if folder.config.task == "text":
        return _text_diagram(settings_of(folder))
    settings = folder.config.settings
    stack = f"{settings.get('layers', 1)} × {settings['units']}"
    cells = f"{CELL_NAMES[settings.get('cell', 'lstm')]}, {stack}"
    if folder.config.task == "spacing":
        widths = [settings[f"{gram}_embedding"] for gram in ("character", "pair", "triple")]
        inputs = t("Characters, pairs, triples")
        if widths[1:] == [1, 1] and not folder.history().runs:  # a tutorial's, padded with zeros
            inputs, widths = t("Characters"), widths[:1]
        return t(
            "The network reads the text without its spaces, in both directions, and says for each "
            "character whether a space follows. Rules keep it out of URLs, numbers and Latin words."
        ), [
            Layer(inputs),
            Layer(t("Embedding"), " + ".join(map(str, widths))),
            Layer(t("Convolutions"), f"{settings['convolutions'] + 1} × {settings['units']}"),
            Layer(t("Two-way LSTM"), f"{settings['layers']} × 2 × {settings['units'] // 2}", True),
            Layer(t("Convolutions"), f"{settings['units']}, {settings['units'] // 2}"),
            Layer(t("Space or none")),
        ]
    if settings["kind"] == "columns":
        return t(
            "Code lines the columns up. The network learned the sums and the carry, from whole "
            "sums alone. Its state is snapped to ±1, so every case can be checked: that is a proof."
        ), [
            Layer(t("One column"), "2 × 10"),
            Layer(t("Dense"), stack),
            Layer(t("State of ±1"), str(settings["state_units"]), recurrent=True),
            Layer(t("Digit"), "10"),
        ]
    if settings["kind"] == "attention":
        looks = [Layer(t("Attention heads"), str(settings["heads"]))] if settings["heads"] else []
        return in_a_line(folder), [
            Layer(t("Characters")),
            Layer(t("Two-way encoder"), cells, recurrent=True),
            *looks,
            Layer(t("Decoder"), cells, recurrent=True),
            Layer(t("The answer's digits")),
        ]
    return t(
        "The encoder reads the question character by character into one state. The decoder "
        "starts from that state and writes a digit at each step. Nobody taught it the rules."
    ), [
        Layer(t("Characters"), f"{2 * settings['digits'] + 1} × 12"),
        Layer(t("Encoder"), cells, recurrent=True),
        Layer(t("Decoder"), cells, recurrent=True),
        Layer(t("The answer's digits"), str(settings["digits"] + 1)),
    ]


def _text_diagram(settings: TextSettings) -> tuple[Markup, list[Layer]]:
    stack = f"{settings.layers} × {settings.units}"
    if isinstance(settings, RecurrentSettings):
        words = t(
            "The cells read one token at a time and carry a state along. From that state the "
            "network scores every possible next token. One is drawn, and read in turn."
        )
        middle = [Layer(t("Recurrent cells"), f"{CELL_NAMES[settings.cell]}, {stack}", True)]
    elif isinstance(settings, TransformerSettings):
        words = t(
            "No state sums up the past. In each block, a token's heads look back at the last "
            "{context} tokens, and a feed-forward layer works on what they found.",
            context=settings.context,
        )
        middle = [
            Layer(t("Attention heads"), f"{settings.layers} × {settings.heads}"),
            Layer(t("Feed-forward layers"), stack),
        ]
    else:
        title = t(ARCHITECTURES[settings.architecture].title)
        words, middle = Markup(), [Layer(title, stack)]
    return words, [
        Layer(t("Words") if settings.unit == "word" else t("Characters")),
        Layer(t("Embedding"), str(settings.embedding_size)),
        *middle,
        Layer(t("Next-token logits")),
    ]
