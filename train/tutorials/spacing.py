# %% [markdown]
# # Putting the spaces back into Korean
#
# Run this with `python -m train.tutorials.spacing`, or as a notebook.
#
# A network reads a line without its spaces, and says for each character whether a space follows.
# One answer for each place in a sequence is called *tagging*. Nobody has to label the data: take
# any well spaced text, and its spaces are the labels. It works on English too.

# %% tags=["active-ipynb"]
# from importlib.util import find_spec
#
# if not find_spec("seqdemo"):  # as on Colab, which has TensorFlow already
#     address = input("The address of seqdemo's git repository: ")
#     %pip install --quiet "seqdemo @ git+{address}" "keras>=3.16" matplotlib

# %%
import re
from collections import Counter

import keras
import matplotlib.pyplot as plt
import numpy as np
from keras import layers

from seqdemo import starter
from seqdemo.starter.saving import save_spacer

UNITS = 64
EMBEDDING = 32
WINDOW = 40
EPOCHS = 10
STEPS_PER_EPOCH = 100
BATCH_SIZE = 32
FOLDER = "models/tutorial-spacing"

keras.utils.set_random_seed(0)
rng = np.random.default_rng(0)

# %% [markdown]
# ## Data
#
# The starter text is model-written. For your own, put `"my-file.txt"` in place of
# `starter.KOREAN`. A tenth of the lines, or 1,000 at most, are held out for the test.

# %%
text = starter.read(starter.KOREAN)

text = re.sub("[0-9]", "0", text)  # all digits are spaced alike
lines = sorted({" ".join(line.split()) for line in text.splitlines()} - {""})  # each once
rng.shuffle(lines)
held_out = min(len(lines) // 10, 1000)
test_lines, train_lines = lines[:held_out], lines[held_out:]
if held_out < 5:
    raise SystemExit("The text is too short: it needs 50 different lines or more.")

# %% [markdown]
# Each character becomes an *id*: its place in the vocabulary. Characters that occur only once share
# id 0, so that the network learns what to do with one that it doesn't know. A *tag* is 1 if a space
# follows: "나는 간다" gives the characters 나, 는, 간, 다 and the tags 0, 1, 0, 0.

# %%
counts = Counter("\n".join(train_lines).replace(" ", ""))
vocabulary = ["<unk>", *sorted(character for character in counts if counts[character] > 1)]
id_of = {character: i for i, character in enumerate(vocabulary)}


def encode(lines: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The ids and tags of all lines in one row, with a line break before and after each."""
    pieces = re.findall(r"([^ ])( ?)", "\n".join(["", *lines, ""]))
    ids = [id_of.get(character, 0) for character, _ in pieces]
    return np.array(ids, "int32"), np.array([space == " " for _, space in pieces])


def examples(lines: list[str], count: int) -> tuple[np.ndarray, np.ndarray]:
    ids, tags = encode(lines)
    places = rng.integers(len(ids), size=(count, 1)) + np.arange(WINDOW)  # [count, window]
    return ids.take(places, mode="wrap"), tags.take(places, mode="wrap")[..., None]


# %% [markdown]
# ## Network
#
# An *embedding* turns each id into a vector. A *convolution* looks at each character together with
# its two neighbours. A *bidirectional* LSTM is two of them: one reads forwards and one backwards,
# so each gap is decided knowing both sides. Writing `x + layer(x)` makes a *residual* connection:
# the layer need only learn a correction. *Dropout* hides numbers at random in training, which makes
# it harder to learn the text by heart.


# %%
def convolution(units: int) -> keras.Layer:
    return layers.Conv1D(units, kernel_size=3, padding="same", activation="relu")


inputs = keras.Input((None,), dtype="int32")  # [batch, time]
x = layers.Embedding(len(vocabulary), EMBEDDING)(inputs)  # [batch, time, embedding]
x = layers.Dropout(0.3)(x)
x = convolution(UNITS)(x)  # [batch, time, units]
x = layers.LayerNormalization()(x)
x = layers.Dropout(0.3)(x)
x = x + layers.Bidirectional(layers.LSTM(UNITS // 2, return_sequences=True))(x)
x = x + convolution(UNITS)(x)
x = convolution(UNITS // 2)(x)  # [batch, time, units / 2]
logits = layers.Dense(1)(x)  # [batch, time, 1]: above 0, a space is likelier than none
model = keras.Model(inputs, logits)

# %% [markdown]
# ## Training
#
# A sigmoid turns each logit into the probability of a space. The loss is the binary cross-entropy:
# minus the logarithm of the probability that the network gave to the right tag. We hide some
# characters as unknown, so that it also learns to go by their neighbours.

# %%
ids, tags = examples(train_lines, EPOCHS * STEPS_PER_EPOCH * BATCH_SIZE)
ids[rng.random(ids.shape) < 0.1] = 0

learning_rate = keras.optimizers.schedules.CosineDecay(0.01, EPOCHS * STEPS_PER_EPOCH)
model.compile(
    optimizer=keras.optimizers.Adam(learning_rate),
    loss=keras.losses.BinaryCrossentropy(from_logits=True),
)
log = model.fit(
    ids,
    tags,
    batch_size=BATCH_SIZE,
    epochs=EPOCHS,
    steps_per_epoch=STEPS_PER_EPOCH,
    validation_data=examples(test_lines, 256),
    verbose=2,
)

figure, axes = plt.subplots()
axes.plot(log.history["loss"], label="training lines")
axes.plot(log.history["val_loss"], label="held-out lines")
axes.set(xlabel="epoch", ylabel="loss (nats a character)")
axes.legend()

# %% [markdown]
# ## A sample
#
# Most gaps hold no space, so a network that never put one would often be right. F1 is a harder
# measure. It is the harmonic mean of *precision*, the share of our spaces that are right, and
# *recall*, the share of the right spaces that we found. The held-out lines are in the style of the
# rest, so expect less on other text.


# %%
def spaces_in(lines: list[str]) -> np.ndarray:
    return model.predict_on_batch(encode(lines)[0][None])[0, :, 0] > 0


for line in test_lines[:5]:
    marks = zip(line.replace(" ", ""), spaces_in([line])[1:-1], strict=True)
    guessed = "".join(character + (" " if space else "") for character, space in marks)
    print(f"right:   {line}\nnetwork: {guessed}\n")

truth, guess = encode(test_lines)[1], spaces_in(test_lines)
f1 = 2 * (truth & guess).sum() / (truth.sum() + guess.sum())
print(f"F1 is {f1:.3f} on {len(test_lines)} held-out lines.")

# %% [markdown]
# ## Save it, and look inside
#
# This prints the command that opens the page on your network. The bundled spacer also looks up
# pairs and triples of characters, and has read far more text. Compare the two on a sentence.

# %%
save_spacer(FOLDER, model, model.get_weights(), vocabulary)
figure.savefig(f"{FOLDER}/training.png")
