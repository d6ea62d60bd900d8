"""What the Keras forms of the networks share."""

from typing import Any, ClassVar, Self

from seqdemo.models.layers import CellKind
from seqdemo.store.folder import Settings
from seqdemo.training.runtime import Tensor, keras, standard_settings


class KerasNetwork(keras.Model):
    """Its settings make it, so a .keras file holds only those, its class's name and its weights."""

    settings_class: ClassVar[type[Settings]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        keras.saving.register_keras_serializable("seqdemo")(cls)  # safe mode loads no other class

    def __init__(self, settings: Any) -> None:
        super().__init__()
        self.settings = settings

    def get_config(self) -> dict[str, Any]:
        return {"settings": dict(self.settings)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        with standard_settings():
            return cls(**config | {"settings": cls.read_settings(config["settings"])})

    @classmethod
    def read_settings(cls, saved: dict[str, Any]) -> Settings:
        return cls.settings_class(**saved)

    def portable(self) -> keras.Model:
        """What `load_keras` gives. A network of stock layers gives its `functional` form."""
        return self

    def functional(self, **lengths: int | None) -> keras.Model:
        """The same layers, with `call` traced into a graph. Its file loads without seqdemo.

        Each input is a row of ids, given by its name and length.
        """
        inputs: list[Tensor] = [
            keras.Input((length,), dtype="int32", name=name) for name, length in lengths.items()
        ]
        return keras.Model(inputs if len(inputs) > 1 else inputs[0], self.call(*inputs))


def recurrent_layer(cell: CellKind, units: int, name: str, **options: Any) -> keras.Layer:
    """Keras' form of `layers.Recurrent`. It returns each output, and then its state."""
    kind = {"rnn": keras.layers.SimpleRNN, "gru": keras.layers.GRU, "lstm": keras.layers.LSTM}[cell]
    if cell == "gru":
        options["reset_after"] = False  # the textbook's equations, which the page shows
    return kind(units, return_sequences=True, return_state=True, name=name, **options)
