"""What the Keras forms of the networks share."""

from typing import Any

from seqdemo.models.layers import CellKind
from seqdemo.training.runtime import keras


def recurrent_layer(cell: CellKind, units: int, name: str, **options: Any) -> keras.Layer:
    """Keras' form of `layers.Recurrent`. It returns each output, and then its state."""
    kind = {"rnn": keras.layers.SimpleRNN, "gru": keras.layers.GRU, "lstm": keras.layers.LSTM}[cell]
    if cell == "gru":
        options["reset_after"] = False  # the textbook's equations, which the page shows
    return kind(units, return_sequences=True, return_state=True, name=name, **options)
