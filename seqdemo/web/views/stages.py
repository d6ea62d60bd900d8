"""What each kind of stage is called and does, and how it is drawn: its wires and its tiles."""

import math
from typing import NamedTuple

import numpy as np

from seqdemo.languages import label
from seqdemo.models.flow import Stage
from seqdemo.web.views.pictures import signed_map

MAX_FEATURES = 1024  # that a tile shows
FAINTEST = 0.03  # an attention weight below this gets no wire


class Kind(NamedTuple):
    title: str
    sentence: str
    arrow: str = ""  # from each token's tile to the next that it hands a state to


KINDS = {
    "tokens": Kind(
        label("Tokens"),
        label("The input is cut into tokens, and each gets its id: its place in a fixed list."),
    ),
    "one_hot": Kind(
        label("One-hot vectors"),
        label("Each id becomes a row of zeros, with a single 1 in that id's place."),
    ),
    "embedding": Kind(
        label("Embedding"),
        label("Each id picks its row of a learned table. Tokens that act alike get similar rows."),
    ),
    "convolution": Kind(
        label("Convolution"),
        label(
            "The same small layer slides along the text. Each output is a weighted sum over a "
            "token and its neighbours, and a ReLU sets the negative ones to 0."
        ),
    ),
    "dense": Kind(
        label("Dense"),
        label("Each output is a weighted sum of all the inputs, for each token by itself."),
    ),
    "dense_relu": Kind(
        label("Dense, ReLU"),
        label(
            "Each output is a weighted sum of all the inputs, for each token by itself. A ReLU "
            "sets the negative ones to 0."
        ),
    ),
    "norm": Kind(
        label("Normalisation"),
        label("Each token's vector is scaled to a standard size, which keeps training steady."),
    ),
    "recurrent": Kind(
        label("{cell}, forwards"),
        label(
            "The cells read a token at a time from the start, and hand their state on. So each "
            "state knows its token and what came before it, and nothing after."
        ),
        "→",
    ),
    "backwards": Kind(
        label("{cell}, backwards"),
        label(
            "A second set of cells reads the same input from the end. So each state knows its "
            "token and what comes after it. The next layer gets both directions side by side."
        ),
        "←",
    ),
    "state": Kind(
        label("State of ±1"),
        label(
            "A dense layer, snapped to +1 or −1. The next column gets nothing else from this one."
        ),
        "→",
    ),
    "attention": Kind(
        label("Attention"),
        label(
            "Each head matches a query against the key of every token in sight, and takes an "
            "average of their values, weighted by how well they match."
        ),
    ),
    "feed_forward": Kind(
        label("Feed-forward"),
        label("Each token's vector is widened, put through a ReLU and narrowed again, by itself."),
    ),
    "sum": Kind(
        label("Residual sum"),
        label("The layer's output is added to its input, so it only has to learn a correction."),
    ),
    "layers": Kind(
        label("Layers"),
        label(
            "This network runs its layers in one go, so they are drawn as one. Its code has them."
        ),
    ),
    "logits": Kind(
        label("Logits"),
        label("A score for each possible answer, of any size. The higher, the likelier."),
    ),
    "probabilities": Kind(
        label("Probabilities"),
        label("Softmax raises e to each logit and divides by the sum, so that all add up to 100%."),
    ),
    "probability": Kind(
        label("Probability, in %"),
        label("The sigmoid turns the first logit into a probability. A logit of 0 gives 50%."),
    ),
    "judge": Kind(
        label("The judge, in %"),
        label(
            "A second, small network. Where the first disagrees with what was typed, it weighs "
            "the two against each other, and gives its own probability of a space."
        ),
    ),
    "result": Kind(
        label("Result"),
        label(
            "A gap changes only if no rule holds it, and the change is sure enough. + marks a "
            "space that was added, and × one that was removed."
        ),
    ),
}


class Wire(NamedTuple):
    """Both ends are measured in columns of the drawing."""

    start: float
    end: float
    strength: float  # 0 for one that doesn't lead to the chosen token


def wires(stage: Stage, window: range, chosen: int) -> list[Wire]:
    """From what a stage reads, to its tokens in the window."""
    if stage.kind == "tokens" or stage.is_beside:
        return []
    middle = 0.5 - window.start  # added to a token's number, the middle of its column
    if stage.attention is None:
        return [
            Wire(token + step + middle, token + middle, float(token == chosen))
            for token in window
            for step in range(-stage.reach, stage.reach + 1)
        ]
    strongest = stage.attention[:, chosen].max(axis=0)  # of all heads, for each key
    keys = np.arange(len(strongest))
    # Another track's tokens are spread over the whole width. Our own may lie left of the window.
    starts = (keys + 0.5) * len(window) / len(keys) if stage.keys else (keys + middle).clip(-0.3)
    seen = np.flatnonzero(strongest > FAINTEST)
    return [Wire(starts.item(key), chosen + middle, strongest.item(key)) for key in seen]


def scaled(stage: Stage) -> np.ndarray:
    """Its values from -1 to 1, as they are coloured. A few large ones don't wash out the rest."""
    values = stage.values[:, :MAX_FEATURES]
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    usual = np.sort(sizes[:: 1 + sizes.size // 2000]) if sizes.size else np.ones(1)
    return (values / usual[int(0.95 * len(usual))]).clip(-1, 1)


def tiles(shades: np.ndarray) -> str:
    """One picture with a tile for each row of `shades`: its numbers, folded into a square."""
    count, features = shades.shape
    across = math.ceil(features**0.5) if features > 3 else features
    squares = np.pad(shades, [(0, 0), (0, -features % across)]).reshape(count, -1, across)
    return signed_map(np.hstack(list(squares)))


def likeliest(values: np.ndarray, count: int) -> list[int]:
    return [n for n in np.argsort(-values)[:count].tolist() if np.isfinite(values[n])]


def liveliest_unit(stage: Stage) -> int:
    """The cell whose output varies most along the input."""
    return int(stage.values.std(axis=0).argmax())
