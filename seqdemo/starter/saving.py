"""Save a network that a tutorial wrote out by itself, so that the command and the page open it.

A folder holds only weights, and our own code runs them. So each function reads the settings from
the weights' shapes, and then checks that our network gives what the tutorial's `network` gives.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from seqdemo import Adder, Spacer, Writer
from seqdemo.errors import ModelError, SeqdemoError
from seqdemo.models.addition.seq2seq import PAD, Seq2SeqSettings
from seqdemo.models.layers import CellKind, Shapes, Weights, sigmoid, softmax
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.tags import to_codes
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.proofreader.training_text import language_of
from seqdemo.store.folder import CONFIG, ModelFolder, Settings, describe_invalid
from seqdemo.store.history import History
from seqdemo.store.save import save_model
from seqdemo.tasks import add_usage
from seqdemo.terminal import note

Network = Callable[[Any], Any]  # from a batch of ids to logits
Arrays = Sequence[np.ndarray]  # in the order of Keras' `get_weights`

SUMMARY = "A network from one of seqdemo's tutorials."  # only such a folder is ever replaced
TOLERANCE = 0.05  # of a probability, since weights are saved in 16 bits
CELLS: dict[int, CellKind] = {1: "rnn", 3: "gru", 4: "lstm"}  # by their number of sums a unit


class Refusal(SystemExit, ModelError):
    """A tutorial has no `main` to catch an error. Python shows this kind as just its message."""


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except SeqdemoError as error:
        raise Refusal(str(error)) from None


@_without_traceback()
def save_adder(folder: str | Path, network: Network, weights: Arrays, digits: int) -> None:
    """`network` takes the questions, and the answers so far."""
    with _reading_shapes():
        settings = Seq2SeqSettings(digits=digits, **_cell_and_units(weights[1]))
    named = _by_layer(weights, settings.shapes())

    def difference(saved: Path) -> np.ndarray:
        question = f"{'7' * digits}+{'5' * digits}"
        ours = Adder.load(saved).trace(question).steps  # type: ignore[union-attr]
        so_far = np.array([[PAD, *ours.argmax(-1)[:-1]]])
        return ours - softmax(np.asarray(network([settings.encode_questions([question]), so_far])))

    _save(Path(folder), "addition", settings, named, None, difference)


@_without_traceback()
def save_writer(folder: str | Path, network: Network, weights: Arrays, tokens: list[str]) -> None:
    """`tokens` are the characters by their ids, after the unknown one."""
    with _reading_shapes():
        layers = (len(weights) - 5) // 3  # each has three arrays, and the two ends have five
        embedding, cell = weights[0].shape[1], _cell_and_units(weights[2])
        settings = RecurrentSettings(embedding=embedding, layers=max(1, layers), **cell)
    named = _by_layer(weights, settings.shapes(len(tokens)))

    def difference(saved: Path) -> np.ndarray:
        writer = Writer.load(saved)
        ours, ids = next(writer.predictions(writer.generate(length=20, seed=0).text))
        theirs = network(np.array([[*writer.vocabulary.ids("\n"), *ids[:-1]]]))
        return softmax(ours) - softmax(np.asarray(theirs))

    _save(Path(folder), "text", settings, named, tokens, difference)


@_without_traceback()
def save_spacer(folder: str | Path, network: Network, weights: Arrays, tokens: list[str]) -> None:
    """`tokens` are the unknown one, and then the characters in code point order."""
    with _reading_shapes():
        (_, embedding), (_, _, units) = weights[0].shape, weights[1].shape
        settings = SpacingSettings(
            character_embedding=embedding,
            units=units,
            convolutions=0,
            ngrams=False,
            language=language_of(tokens[1:]),
        )
        # Our spacer also answers for each spacing of the gap before. Here all three are alike.
        logits = [np.repeat(array, 3, axis=-1) for array in weights[-2:]]
    named = _by_layer([*weights[:-2], *logits], settings.shapes([len(tokens), 1, 1]))

    def difference(saved: Path) -> np.ndarray:
        tagger, text = Spacer.load(saved, full_precision=True).tagger, "".join(tokens[1:][-40:])
        ours = tagger.run(tagger.features.ids(to_codes(text)[None]))[..., :1]
        return sigmoid(ours) - sigmoid(np.asarray(network(np.array([[*map(tokens.index, text)]]))))

    _save(Path(folder), "spacing", settings, named, [tokens[1:], [], []], difference)


def _cell_and_units(recurrent_kernel: np.ndarray) -> dict[str, Any]:
    units, sums = recurrent_kernel.shape
    return {"cell": CELLS[sums // units], "units": units}


def _refusal(cause: str) -> ModelError:
    return ModelError(f"Nothing was saved, because seqdemo can't run this network: {cause}.")


@contextmanager
def _reading_shapes() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise _refusal(describe_invalid(error)) from None
    except (LookupError, ValueError):
        raise _refusal("its layers are not the tutorial's") from None


def _by_layer(weights: Arrays, shapes: Shapes) -> Weights:
    named, rest = {}, list(weights)
    for layer, needed in shapes.items():
        named[layer], rest = rest[: len(needed)], rest[len(needed) :]
        if (found := [array.shape for array in named[layer]]) != needed:
            hint = ". A GRU needs reset_after=False" if found[2:] == [(2, *needed[-1])] else ""
            raise _refusal(
                f"the layer {layer!r} should have weights of {needed}, not {found}{hint}"
            )
    if rest:
        raise _refusal("it has more layers than the tutorial's")
    if not all(np.isfinite(array).all() for array in weights):
        raise _refusal("its weights are no longer numbers. Lower the learning rate")
    return named


def _save(
    out: Path,
    task: str,
    settings: Settings,
    weights: Weights,
    vocabulary: object,
    difference: Callable[[Path], np.ndarray],
) -> None:
    if (out / CONFIG).exists() and ModelFolder.open(str(out), out).history().summary != SUMMARY:
        raise ModelError(f"{out} holds a model that no tutorial made. Move it, or change FOLDER.")
    history = History(
        summary=SUMMARY,
        language=getattr(settings, "language", None),
        data="see the tutorial.",
        limits="It is small, and made to be read and changed.",
        parameters=sum(array.size for arrays in weights.values() for array in arrays),
    )
    add_usage(history, task)
    model: dict[str, Any] = {"task": task, "settings": settings, "vocabulary": vocabulary}
    model |= {"weights": weights, "history": history}
    with tempfile.TemporaryDirectory() as trial:
        save_model(Path(trial), **model)
        gap = np.abs(difference(Path(trial))).max()
    if not gap <= TOLERANCE:
        raise _refusal(
            f"with the same weights, a probability differs by {gap:.2f}. "
            "Undo changes to the activations, the layers' wiring or the ids"
        )
    save_model(out, **model, overwrite=True)
    note(f"Saved. To look inside: seqdemo serve --open --tabs {task} --{task}-model {out}")
