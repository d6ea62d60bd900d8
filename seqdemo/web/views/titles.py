"""What the page calls the bundled models. Links, the API and the command use the keys."""

from seqdemo.languages import label

TITLES = {
    "auto": label("Automatic"),
    "addition": label("Encoder-decoder"),
    "addition-classic": label("Classic encoder-decoder"),
    "addition-long": label("Column by column"),
    "addition-attention": label("With attention"),
    "addition-no-attention": label("Without attention"),
    "shakespeare-char": label("Character LSTM"),
    "shakespeare-word": label("Word LSTM"),
    "shakespeare-transformer": label("Transformer"),
    "spacing": label("Korean spacer"),
}
