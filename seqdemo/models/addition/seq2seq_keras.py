"""The encoder-decoder in Keras, and two recipes for it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, Seq2Seq, Seq2SeqSettings
from seqdemo.models.addition.seq2seq_course import Seq2SeqCourse, count_wrong_of_all
from seqdemo.models.addition.sums import exact_share, numbers_of_any_length
from seqdemo.models.addition.sums_keras import digits_before, sum_metrics
from seqdemo.models.layers import Weights, softmax
from seqdemo.models.layers_keras import recurrent_layer
from seqdemo.store.history import Figure, History
from seqdemo.training.recipe import Batch, Recipe
from seqdemo.training.runtime import Tensor, keras
from seqdemo.training.two_forms import Forms


class KerasSeq2Seq(keras.Model):
    def __init__(self, settings: Seq2SeqSettings) -> None:
        super().__init__()
        self.encoders, self.decoders = (
            [
                recurrent_layer(settings.cell, settings.units, f"{part}_{n}", unroll=True)
                for n in range(settings.layers)
            ]
            for part in ("encoder", "decoder")
        )
        self.to_logits = keras.layers.Dense(len(ANSWER_ALPHABET), name="logits")
        self(np.zeros((1, 2), np.int32), np.zeros((1, 2), np.int32))  # creates the weights

    def call(self, questions: Tensor, answers: Tensor) -> Tensor:
        read = keras.ops.one_hot(questions, len(ALPHABET))
        written = keras.ops.one_hot(digits_before(answers), len(ALPHABET))
        for encoder, decoder in zip(self.encoders, self.decoders, strict=True):
            read, *state = encoder(read)
            written, *_ = decoder(written, initial_state=state)
        return self.to_logits(written)


class Seq2SeqRecipe(Seq2SeqCourse, Recipe):
    def __init__(self, settings: Seq2SeqSettings, **options: Any) -> None:
        super().__init__(settings, **options)
        self.network = KerasSeq2Seq(settings)

    def measure(self, batch: tuple[Tensor, ...], training: bool) -> tuple[Tensor, Tensor]:
        questions, answers = batch
        return sum_metrics(answers, self.network(questions, answers))

    def forms(self) -> Forms:
        def outputs(weights: Weights) -> tuple[np.ndarray, np.ndarray]:
            ours, questions = Seq2Seq(self.settings, weights), self.validation[0][0][:8]
            steps, _ = ours.decode(ours.encode_to_last(questions))
            return softmax(np.asarray(self.network(questions, steps.argmax(-1)))), steps

        return Forms(KerasSeq2Seq, Seq2Seq, self.settings.shapes(), outputs)


@dataclass(frozen=True)
class ClassicQuestions:
    training: np.ndarray
    test: np.ndarray

    @classmethod
    def draw(cls, digits: int) -> "ClassicQuestions":
        pairs = numbers_of_any_length(np.random.default_rng(0), digits, 20_000)
        return cls(pairs[:18_000], pairs[18_000:])


class ClassicRecipe(Seq2SeqRecipe):
    """The tutorial recipe: few, fixed questions, which the network partly memorises."""

    def __init__(self, settings: Seq2SeqSettings) -> None:
        self.questions = ClassicQuestions.draw(settings.digits)
        super().__init__(settings)
        self.validation_pairs = self.questions.test
        self.validation = [self.encode(self.validation_pairs)]
        self.history = History(
            summary="A teaching example: the encoder-decoder for addition as tutorials "
            "train it, kept so that you can see it fail.",
            data="20,000 fixed questions, split 90/10 into training and test (the validation "
            "data). Each number's length was drawn first, so short questions repeat in both parts.",
            limits="It is often wrong. For right answers, use `addition`.",
            license="mit",
            credits="The recipe follows Yagami360's TensorFlow RNN exercises.",
        )

    def batch(self, rng: np.random.Generator, size: int) -> Batch:
        return self.encode(rng.choice(self.questions.training, size))

    def final_figures(self) -> list[Figure]:
        def exact_match(pairs: np.ndarray, data: str) -> Figure:
            return Figure(name="exact match", value=exact_share(self.solver(), pairs), data=data)

        errors = self._all_errors()
        misses = np.abs(errors[errors != 0])
        return [
            exact_match(self.questions.training, "the training questions"),
            exact_match(self.questions.test, "the test questions"),
            count_wrong_of_all(errors),
            Figure(
                name="median distance from the sum",
                value=np.median(misses) if misses.size else 0,
                data="those wrong answers",
            ),
        ]
