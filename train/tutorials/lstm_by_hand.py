# %% [markdown]
# # An LSTM by hand
#
# Run this with `python -m train.tutorials.lstm_by_hand`, or as a notebook. It is the network of
# the `shakespeare` tutorial, without dropout, in NumPy alone: all that Keras did for us there.

# %% tags=["active-ipynb"]
# from importlib.util import find_spec
#
# if not find_spec("seqdemo"):  # as on Colab
#     address = input("The address of seqdemo's git repository: ")
#     %pip install --quiet "seqdemo @ git+{address}" matplotlib

# %%
import re

import matplotlib.pyplot as plt
import numpy as np

from seqdemo import starter
from seqdemo.starter.saving import save_writer

UNITS = 128
EMBEDDING = 32
WINDOW = 40
STEPS = 1200
BATCH_SIZE = 32
SAMPLE_LENGTH = 1000
FOLDER = "models/tutorial-lstm_by_hand"

rng = np.random.default_rng(0)

# %% [markdown]
# ## Data and weights
#
# In place of `starter.PLAY`, put `starter.real_plays()` for Shakespeare's own, or `"my-file.txt"`.
# The LSTM's three gates and its candidate each need a weighted sum. One product makes all four.

# %%
text = starter.read(starter.PLAY)
vocabulary = ["<unk>", *sorted(set(text))]
id_of = {character: i for i, character in enumerate(vocabulary)}
ids = np.array([id_of[character] for character in text])
if len(ids) <= WINDOW:
    raise SystemExit(f"The text is too short: it needs more than {WINDOW} characters.")

w = {
    "embedding": rng.normal(0, EMBEDDING**-0.5, (len(vocabulary), EMBEDDING)),
    "kernel": rng.normal(0, 0.5 * EMBEDDING**-0.5, (EMBEDDING, 4 * UNITS)),
    "recurrent_kernel": rng.normal(0, 0.5 * UNITS**-0.5, (UNITS, 4 * UNITS)),
    "bias": np.repeat([0, 1, 0, 0], UNITS),  # the forget gate starts open, so that it remembers
    "gamma": np.ones(UNITS),
    "beta": np.zeros(UNITS),
    "project": rng.normal(0, UNITS**-0.5, (UNITS, EMBEDDING)),
    "project_bias": np.zeros(EMBEDDING),
}
w = {name: array.astype(np.float32) for name, array in w.items()}

# %% [markdown]
# ## Forward: from ids to logits
#
# An LSTM carries two vectors along: the *cell state* `c`, its memory, and the *hidden state* `h`,
# the part that it shows. A *gate* is a vector between 0 and 1, which lets that share through.


# %%
def sigmoid(x: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * x)  # 1 / (1 + exp(-x)), in a form that can't overflow


def softmax(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def forward(inputs: np.ndarray) -> tuple[np.ndarray, tuple]:
    """The logits after each id of [batch, time], and the values that `backward` needs."""
    x = w["embedding"][inputs] * EMBEDDING**0.5  # [batch, time, embedding]
    h = c = np.zeros((len(inputs), UNITS), np.float32)  # [batch, units]
    hidden, steps = [], []
    for t in range(inputs.shape[1]):
        sums = x[:, t] @ w["kernel"] + h @ w["recurrent_kernel"] + w["bias"]  # [batch, 4 units]
        i, f, g, o = np.split(sums, 4, axis=-1)
        i, f, o = sigmoid(i), sigmoid(f), sigmoid(o)  # the input, forget and output gates
        g = np.tanh(g)  # the candidate: what could be written into the cell
        h_before, c_before = h, c
        c = f * c + i * g  # keep some of the old, and add some of the new
        h = o * np.tanh(c)
        hidden.append(h)
        steps.append((i, f, g, o, c, h_before, c_before))
    outputs = np.stack(hidden, axis=1)  # [batch, time, units]

    spread = np.sqrt(outputs.var(axis=-1, keepdims=True) + 1e-3)
    standard = (outputs - outputs.mean(axis=-1, keepdims=True)) / spread
    normed = standard * w["gamma"] + w["beta"]  # layer normalisation
    vectors = normed @ w["project"] + w["project_bias"]  # [batch, time, embedding]
    logits = vectors @ w["embedding"].T  # [batch, time, vocabulary]
    return logits, (inputs, x, steps, spread, standard, normed, vectors)


# %% [markdown]
# ## Backward: the chain rule
#
# `d_x` is the gradient of the loss by `x`: how fast the loss rises as each number in `x` does. We
# undo `forward` from its last line to its first. Where a sigmoid gave s, its slope is s (1 - s).
# Where tanh gave t, it is 1 - t². Running the loop in reverse is *backpropagation through time*.


# %%
def backward(d_logits: np.ndarray, kept: tuple) -> dict[str, np.ndarray]:
    """The gradient by each weight. All rows and steps used it, so theirs are summed."""
    inputs, x, steps, spread, standard, normed, vectors = kept
    d, rows = {name: np.zeros_like(array) for name, array in w.items()}, (0, 1)
    d["embedding"] = np.tensordot(d_logits, vectors, (rows, rows))
    d_vectors = d_logits @ w["embedding"]
    d["project"] = np.tensordot(normed, d_vectors, (rows, rows))
    d["project_bias"] = d_vectors.sum(rows)
    d_normed = d_vectors @ w["project"].T
    d["gamma"], d["beta"] = (d_normed * standard).sum(rows), d_normed.sum(rows)
    d_standard = d_normed * w["gamma"]
    # The normalisation would undo a shift or a stretch of all outputs, so those have no gradient.
    shift = d_standard.mean(axis=-1, keepdims=True)
    stretch = standard * (d_standard * standard).mean(axis=-1, keepdims=True)
    d_outputs = (d_standard - shift - stretch) / spread

    d_x = np.zeros_like(x)
    d_h = d_c = np.zeros_like(d_outputs[:, 0])
    for t in reversed(range(len(steps))):
        i, f, g, o, c, h_before, c_before = steps[t]
        d_h = d_h + d_outputs[:, t]  # h went two ways: on to the next step, and up to the logits
        d_c = d_c + d_h * o * (1 - np.tanh(c) ** 2)
        d_i = d_c * g * i * (1 - i)
        d_f = d_c * c_before * f * (1 - f)
        d_g = d_c * i * (1 - g**2)
        d_o = d_h * np.tanh(c) * o * (1 - o)
        d_sums = np.concatenate([d_i, d_f, d_g, d_o], axis=-1)
        d["kernel"] += x[:, t].T @ d_sums
        d["recurrent_kernel"] += h_before.T @ d_sums
        d["bias"] += d_sums.sum(axis=0)
        d_x[:, t] = d_sums @ w["kernel"].T
        d_h = d_sums @ w["recurrent_kernel"].T
        d_c = d_c * f  # no matrix here: while f is near 1, the gradient goes back whole
    np.add.at(d["embedding"], inputs, d_x * EMBEDDING**0.5)  # it both read and scored characters
    return d


def loss_and_gradients(inputs: np.ndarray, targets: np.ndarray) -> tuple[float, dict]:
    """The cross-entropy: minus the mean logarithm of the true characters' probabilities."""
    logits, kept = forward(inputs)
    probabilities = softmax(logits)
    is_target = targets[..., None] == np.arange(len(vocabulary))
    d_logits = (probabilities - is_target) / targets.size
    return -np.log(probabilities[is_target]).mean(), backward(d_logits, kept)


# %% [markdown]
# ## Training, with Adam
#
# Adam keeps running means of each weight's gradient and of its square. It steps along the first,
# divided by the root of the second, so that weights with small gradients learn as fast as the rest.

# %%
mean = {name: np.zeros_like(array) for name, array in w.items()}
mean_square = {name: np.zeros_like(array) for name, array in w.items()}
losses = []
for step in range(1, STEPS + 1):
    places = rng.integers(len(ids) - WINDOW, size=(BATCH_SIZE, 1)) + np.arange(WINDOW)
    loss, gradients = loss_and_gradients(ids[places], ids[places + 1])
    learning_rate = 0.01 * (1 - step / STEPS)
    for name, gradient in gradients.items():
        mean[name] = 0.9 * mean[name] + 0.1 * gradient
        mean_square[name] = 0.999 * mean_square[name] + 0.001 * gradient**2
        # Both began at zero, so early on they are too small. These divisions make up for that.
        m, v = mean[name] / (1 - 0.9**step), mean_square[name] / (1 - 0.999**step)
        w[name] -= learning_rate * m / (np.sqrt(v) + 1e-7)
    losses.append(loss)
    if step % 100 == 0:
        print(f"step {step}: loss {np.mean(losses[-100:]):.3f}", flush=True)

figure, axes = plt.subplots()
axes.plot(losses)
axes.set(xlabel="step", ylabel="loss on the training text (nats a character)")

# %% [markdown]
# ## A sample, and a look inside
#
# Draw a character, append it, and ask again. A *temperature* below 1 favours the likely ones.
# Saving prints the command that opens the page, where you can watch `i`, `f` and `o` at work.

# %%
temperature, written = 0.4, list(ids[:WINDOW])
for _ in range(SAMPLE_LENGTH):
    logits = forward(np.array([written[-WINDOW:]]))[0][0, -1]
    logits[0] = -np.inf  # never write the unknown character
    written.append(rng.choice(len(vocabulary), p=softmax(logits / temperature)))
sample = "".join(vocabulary[i] for i in written[WINDOW:])
known_words = set(re.findall(r"\w+", text.lower()))
share_real = np.mean([word in known_words for word in re.findall(r"\w+", sample.lower())])
print(f"{sample}\n\n{share_real:.0%} of these words are real: they occur in the text.")

save_writer(FOLDER, lambda inputs: forward(inputs)[0], list(w.values()), vocabulary)
figure.savefig(f"{FOLDER}/training.png")
