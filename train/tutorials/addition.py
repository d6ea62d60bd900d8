# %% [markdown]
# # Adding numbers with an encoder-decoder
#
# Run this with `python -m train.tutorials.addition`, or as a notebook.
#
# A network reads "57+68" one character at a time, and writes "125". Nobody tells it what a digit
# is, or how to carry. This is sequence-to-sequence learning: an *encoder* reads the question into
# a state of a fixed size, and a *decoder* writes the answer from that state alone.

# %% tags=["active-ipynb"]
# from importlib.util import find_spec
#
# if not find_spec("seqdemo"):  # as on Colab, which has TensorFlow already
#     address = input("The address of seqdemo's git repository: ")
#     %pip install --quiet "seqdemo @ git+{address}" "keras>=3.16" matplotlib

# %%
import keras
import matplotlib.pyplot as plt
import numpy as np
from keras import layers

from seqdemo.starter.saving import save_adder

CELL = layers.LSTM  # or layers.GRU, or layers.SimpleRNN
UNITS = 96
DIGITS = 2
EPOCHS = 20
BATCH_SIZE = 64
FOLDER = "models/tutorial-addition"

keras.utils.set_random_seed(0)
rng = np.random.default_rng(0)

# %% [markdown]
# ## Data
#
# We draw pairs of numbers, and hold a tenth of them out for the test. If 57+68 is held out, so is
# 68+57: otherwise the network could pass by remembering.

# %%
drawn = rng.integers(10**DIGITS, size=(30_000, 2))
pairs = rng.permutation(np.unique(np.sort(drawn), axis=0))  # each once, the smaller number first
test_pairs, train_pairs = np.split(pairs, [len(pairs) // 10])

# %% [markdown]
# A network reads numbers, so each character becomes an *id*: its place in the alphabet. Spaces pad
# all texts to one length. Answers are written backwards, "521" for 125, because carries move from
# the lowest digit up.
#
# At each step the decoder is shown the digit before. In training that is the true digit, whatever
# the decoder guessed. This is called *teacher forcing*.

# %%
ALPHABET = "0123456789 +"
PAD = ALPHABET.index(" ")


def encode(texts: list[str], length: int) -> np.ndarray:
    return np.array([[ALPHABET.index(c) for c in text.ljust(length)] for text in texts])


def examples(pairs: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The two inputs and the targets, for each pair in both orders."""
    pairs = np.concatenate([pairs, pairs[:, ::-1]])
    questions = encode([f"{a}+{b}" for a, b in pairs], 2 * DIGITS + 1)
    answers = encode([str(a + b)[::-1] for a, b in pairs], DIGITS + 1)
    digits_before = np.insert(answers[:, :-1], 0, PAD, axis=1)
    return [questions, digits_before], answers


train_inputs, train_answers = examples(train_pairs)
test_inputs, test_answers = examples(test_pairs)

# %% [markdown]
# ## Network
#
# The encoder's outputs are thrown away. Only its last state is handed to the decoder, so all that
# matters about the question must fit in there. The decoder gives a *logit* for each character that
# could come next: a score, which softmax turns into a probability.

# %%
# Keras' GRU is a variant by default. This asks for the textbook's, which the page draws.
options = {"reset_after": False} if CELL is layers.GRU else {}
encoder = CELL(UNITS, return_state=True, unroll=True, **options)
decoder = CELL(UNITS, return_sequences=True, unroll=True, **options)

question = keras.Input((2 * DIGITS + 1,), dtype="int32")  # [batch, question length]
before = keras.Input((DIGITS + 1,), dtype="int32")  # [batch, answer length]
_, *state = encoder(keras.ops.one_hot(question, len(ALPHABET)))  # each [batch, units]
x = keras.ops.one_hot(before, len(ALPHABET))  # [batch, answer length, 12]
x = decoder(x, initial_state=state)  # [batch, answer length, units]
logits = layers.Dense(len(ALPHABET) - 1)(x)  # [batch, answer length, 11]: no answer has a +
model = keras.Model([question, before], logits)

# %% [markdown]
# ## Training
#
# The loss is the cross-entropy: minus the logarithm of the probability that the network gave to the
# right character. Adam moves each weight a little against the loss's gradient, in steps that
# shrink as the training goes on.

# %%
steps = EPOCHS * len(train_answers) // BATCH_SIZE
learning_rate = keras.optimizers.schedules.CosineDecay(0.01, steps)
model.compile(
    optimizer=keras.optimizers.Adam(learning_rate, global_clipnorm=1.0),
    loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    metrics=["accuracy"],
)
log = model.fit(
    train_inputs,
    train_answers,
    batch_size=BATCH_SIZE,
    epochs=EPOCHS,
    validation_data=(test_inputs, test_answers),
    verbose=2,
)

figure, axes = plt.subplots()
axes.plot(log.history["accuracy"], label="training sums")
axes.plot(log.history["val_accuracy"], label="held-out sums")
axes.set(xlabel="epoch", ylabel="share of characters right")
axes.legend()

# %% [markdown]
# ## A sample
#
# In use there is no true digit to show, so the decoder is shown its own last pick. A sum counts as
# right only if every digit is.


# %%
def answer(questions: np.ndarray) -> np.ndarray:
    written = np.full((len(questions), DIGITS + 2), PAD)  # a space to start from, then the answer
    for step in range(DIGITS + 1):
        logits = model.predict_on_batch([questions, written[:, :-1]])
        written[:, step + 1] = logits[:, step].argmax(axis=-1)
    return written[:, 1:]


guesses = answer(test_inputs[0])
for (a, b), ids in zip(test_pairs[:5], guesses, strict=False):
    print(f"{a} + {b} =", "".join(ALPHABET[i] for i in ids[::-1]).strip())
share_right = (guesses == test_answers).all(axis=1).mean()
print(f"{share_right:.1%} of {len(guesses):,} unseen sums are right.")

# %% [markdown]
# ## Save it, and look inside
#
# This prints the command that opens the page on your network. Then try another `CELL`, fewer
# `UNITS`, or three `DIGITS`.

# %%
save_adder(FOLDER, model, model.get_weights(), DIGITS)
figure.savefig(f"{FOLDER}/training.png")
