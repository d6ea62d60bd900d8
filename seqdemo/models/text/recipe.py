"""The recipe of every text network: its course, with its Keras form."""

from pathlib import Path
from typing import Any

import numpy as np

from seqdemo.models.layers import Weights
from seqdemo.models.text.architectures import ARCHITECTURES
from seqdemo.models.text.course import TextCourse
from seqdemo.models.text.network import TextSettings
from seqdemo.models.text.network_keras import keras_network
from seqdemo.training.downloads import shakespeare
from seqdemo.training.recipe import Recipe, cross_entropy, is_right
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.two_forms import Forms


class TextRecipe(TextCourse, Recipe):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.network = keras_network(self.settings, len(self.vocabulary))

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        inputs, targets = batch
        logits = self.network(inputs, training=training)
        return cross_entropy(targets, logits), keras.ops.mean(is_right(targets, logits))

    def forms(self) -> Forms:
        numpy_form = ARCHITECTURES[self.settings.architecture].numpy_form

        def outputs(weights: Weights) -> tuple[Tensor, np.ndarray]:
            """Keras reads a row at once. NumPy, as a Writer does, reads some and then steps on."""
            ours = numpy_form(self.settings, weights)
            ids = np.random.default_rng(0).integers(len(self.vocabulary), size=(1, 12))
            [rows], state = ours.read(ours.embed(ids[:, :8]), ours.blank())
            for column in ids[:, 8:].T:
                row, state = ours.step(ours.embed(column), state)
                rows = np.concatenate([rows, row])
            return self.network(ids)[0], ours.logits(rows)

        shapes = self.settings.shapes(len(self.vocabulary))
        return Forms(type(self.network), numpy_form, shapes, outputs)


def make_recipe(
    settings: TextSettings, corpus: list[Path] | None = None, **options: Any
) -> TextRecipe:
    return TextRecipe.of(settings, corpus or [shakespeare()], **options)
