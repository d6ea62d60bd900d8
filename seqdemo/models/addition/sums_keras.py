"""What the Keras forms of the adders share: teacher forcing, and marking the answers."""

from seqdemo.models.addition.seq2seq import PAD
from seqdemo.training.recipe import cross_entropy, is_right
from seqdemo.training.runtime import Tensor, keras


def sum_metrics(answers: Tensor, logits: Tensor) -> tuple[Tensor, Tensor]:
    """An answer counts as right only when all of its digits are."""
    whole_answer_right = keras.ops.min(is_right(answers, logits), axis=1)
    return cross_entropy(answers, logits), keras.ops.mean(whole_answer_right)


def digits_before(answers: Tensor) -> Tensor:
    """Teacher forcing: each step sees the true digit before it, whatever it had guessed."""
    return keras.ops.pad(answers[:, :-1], [[0, 0], [1, 0]], constant_values=PAD)
