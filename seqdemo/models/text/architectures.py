"""The kinds of text network. The Writer, the recipe, the command and the Train tab read this."""

from dataclasses import dataclass
from typing import Any

from seqdemo.errors import ModelError
from seqdemo.models.text.network import TextNetwork, TextSettings
from seqdemo.models.text.recurrent import RecurrentNetwork, RecurrentSettings
from seqdemo.models.text.transformer import Transformer, TransformerSettings
from seqdemo.models.text.vocabulary import Unit
from seqdemo.store.folder import ModelFolder


@dataclass(frozen=True, kw_only=True)
class Architecture:
    title: str  # in the Train tab
    tag: str  # on the Hub
    settings: type[TextSettings]
    numpy_form: type[TextNetwork]
    keras_form: str  # by its name, because only a training may import Keras
    defaults: dict[Unit, dict[str, Any]]  # the command's settings, where they aren't the class's
    small: dict[str, Any]  # those that the Train tab fixes, so that a minute shows it learn


ARCHITECTURES = {
    "recurrent": Architecture(
        title="Recurrent",
        tag="rnn",
        settings=RecurrentSettings,
        numpy_form=RecurrentNetwork,
        keras_form="seqdemo.models.text.recurrent_keras:KerasRecurrentNetwork",
        defaults={"char": {}, "word": {"embedding": 192, "dropout": 0.3}},
        small={"embedding": 32, "dropout": 0.15},
    ),
    "transformer": Architecture(
        title="Transformer",
        tag="transformer",
        settings=TransformerSettings,
        numpy_form=Transformer,
        keras_form="seqdemo.models.text.transformer_keras:KerasTransformer",
        defaults={"char": {"units": 160}, "word": {"units": 160, "context": 64, "dropout": 0.3}},
        small={"heads": 4, "context": 32, "dropout": 0.1},
    ),
}
USUAL = "recurrent"  # also that of a model whose settings name none


def settings_of(folder: ModelFolder) -> TextSettings:
    name = str(folder.config.settings.get("architecture", USUAL))
    if name not in ARCHITECTURES:
        raise ModelError(f"{folder.name} is a {name[:40]!r} network, which this seqdemo lacks.")
    return folder.settings(ARCHITECTURES[name].settings)
