# %% [markdown]
# # Writing a play, one character at a time
#
# Run this with `python -m train.tutorials.shakespeare`, or as a notebook.
#
# A *language model* reads a text and gives a probability for each character that could come next.
# To write, we draw a character from those probabilities, append it, and ask again. Spelling, line
# breaks and the speakers' names are all learned from that one task.

# %% tags=["active-ipynb"]
# from importlib.util import find_spec
#
# if not find_spec("seqdemo"):  # as on Colab, which has TensorFlow already
#     address = input("The address of seqdemo's git repository: ")
#     %pip install --quiet "seqdemo @ git+{address}" "keras>=3.16" matplotlib

# %%
import re

import keras
import matplotlib.pyplot as plt
import numpy as np
from keras import layers

from seqdemo import starter
from seqdemo.starter.saving import save_writer

CELL = layers.LSTM  # or layers.GRU, or layers.SimpleRNN
UNITS = 128
EMBEDDING = 32
WINDOW = 40
EPOCHS = 12
STEPS_PER_EPOCH = 100
BATCH_SIZE = 32
SAMPLE_LENGTH = 1000
FOLDER = "models/tutorial-shakespeare"

keras.utils.set_random_seed(0)
rng = np.random.default_rng(0)

# %% [markdown]
# ## Data
#
# The starter text is a short, model-written play. For Shakespeare's own, which are downloaded once,
# put `starter.real_plays()` in place of `starter.PLAY`. For your own text, put `"my-file.txt"`.
#
# Each character becomes an *id*: its place in the vocabulary. Id 0 is kept for characters that the
# text lacks. An example is a window of ids, and its targets are the same window, one step later.
# The last tenth of the text is held out, to show how the network does on text it never saw.

# %%
text = starter.read(starter.PLAY)

vocabulary = ["<unk>", *sorted(set(text))]
id_of = {character: i for i, character in enumerate(vocabulary)}
ids = np.array([id_of[character] for character in text], "int32")
train_ids, held_out_ids = np.split(ids, [len(ids) * 9 // 10])
if len(held_out_ids) <= WINDOW:
    raise SystemExit(f"The text is too short: it needs {10 * WINDOW + 10} characters or more.")


def examples(ids: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    starts = rng.integers(len(ids) - WINDOW, size=count)
    places = starts[:, None] + np.arange(WINDOW)  # [count, window]
    return ids[places], ids[places + 1]


# %% [markdown]
# ## Network
#
# An *embedding* turns each id into a vector. The recurrent layer reads those in order, and carries
# what it needs of the past in its *hidden state*. From that state comes a *logit* for each next
# character: a score, which softmax turns into a probability.
#
# The embedding is used twice: in reverse, it scores each character by how well its vector matches
# the one that the network asks for. *Dropout* hides some units in training, which makes it harder
# to learn the text by heart.

# %%
# Keras' GRU is a variant by default. This asks for the textbook's, which the page draws.
options = {"reset_after": False} if CELL is layers.GRU else {}
embedding = layers.ReversibleEmbedding(len(vocabulary), EMBEDDING)

inputs = keras.Input((None,), dtype="int32")  # [batch, time]
x = embedding(inputs) * EMBEDDING**0.5  # [batch, time, embedding]
x = CELL(UNITS, return_sequences=True, **options)(x)  # [batch, time, units]
x = layers.LayerNormalization()(x)
x = layers.Dropout(0.2)(x)
x = layers.Dense(EMBEDDING)(x)  # [batch, time, embedding]
logits = embedding(x, reverse=True)  # [batch, time, vocabulary]
model = keras.Model(inputs, logits)

# %% [markdown]
# ## Training
#
# The loss is the cross-entropy: minus the logarithm of the probability that the network gave to the
# true next character. Watch the two curves part. From there on, the network is learning this
# short text rather than English. That is *overfitting*, and more text is the best cure.

# %%
learning_rate = keras.optimizers.schedules.CosineDecay(0.01, EPOCHS * STEPS_PER_EPOCH)
model.compile(
    optimizer=keras.optimizers.Adam(learning_rate, global_clipnorm=1.0),
    loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
)
log = model.fit(
    *examples(train_ids, STEPS_PER_EPOCH * BATCH_SIZE * EPOCHS),
    batch_size=BATCH_SIZE,
    epochs=EPOCHS,
    steps_per_epoch=STEPS_PER_EPOCH,
    validation_data=examples(held_out_ids, 256),
    verbose=2,
)

figure, axes = plt.subplots()
axes.plot(log.history["loss"], label="training text")
axes.plot(log.history["val_loss"], label="held-out text")
axes.set(xlabel="epoch", ylabel="loss (nats a character)")
axes.legend()

# %% [markdown]
# ## A sample
#
# The logits are divided by a *temperature* before softmax. Below 1, likely characters become
# likelier still: the text is spelled better, and repeats itself more.


# %%
def write(length: int, temperature: float) -> str:
    written = list(train_ids[:WINDOW])  # it goes on from the text's opening
    for _ in range(length):
        logits = model.predict_on_batch(np.array([written[-WINDOW:]]))[0, -1]
        logits[0] = -np.inf  # never write the unknown character
        probabilities = np.exp((logits - logits.max()) / temperature)
        written.append(rng.choice(len(vocabulary), p=probabilities / probabilities.sum()))
    return "".join(vocabulary[i] for i in written[WINDOW:])


sample = write(SAMPLE_LENGTH, temperature=0.4)
print(sample)

known_words = set(re.findall(r"\w+", text.lower()))
words = re.findall(r"\w+", sample.lower())
share_real = np.mean([word in known_words for word in words])
print(f"\n{share_real:.0%} of these {len(words)} words are real: they occur in the text.")

# %% [markdown]
# ## Save it, and look inside
#
# This prints the command that opens the page on your network. Then change `CELL` at the top, run
# it again, and compare the gates.

# %%
save_writer(FOLDER, model, model.get_weights(), vocabulary)
figure.savefig(f"{FOLDER}/training.png")
