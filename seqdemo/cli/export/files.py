"""Each format: the content of a model's file, and the lines that use it once it lies at `out`."""

import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from seqdemo.cli.export import usage
from seqdemo.errors import ModelError, writing_to
from seqdemo.models.addition import seq2seq
from seqdemo.models.memory import network as memory
from seqdemo.models.spacing import network_onnx
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.store.folder import ModelFolder
from seqdemo.tasks import keras_network_of

# These models have no vocabulary.json, since all of a task read the same characters.
ALPHABETS = {"addition": seq2seq.ALPHABET, "memory": memory.ALPHABET}


def as_keras(folder: ModelFolder, out: Path) -> tuple[bytes, str]:
    network = keras_network_of(folder)
    with writing_to(tempfile.gettempdir()), tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "model.keras")
        network.save(file)
        # A .keras file is a zip. Keras' own layer for a vocabulary would need TensorFlow.
        with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(usage.VOCABULARY, json.dumps(_vocabulary(folder)))
            if folder.config.task == "judge":
                archive.writestr(usage.LEXICON, folder.table().tobytes())
        content = file.read_bytes()
    return content, usage.keras_lines(folder, out, type(network).__module__)


def _vocabulary(folder: ModelFolder) -> Any:
    alphabet = ALPHABETS.get(folder.config.task)
    return list(alphabet) if alphabet else folder.vocabulary(object)


def as_onnx(folder: ModelFolder, out: Path) -> tuple[bytes, str]:
    if folder.config.task != "spacing":
        raise ModelError(
            f"Only a spacer exports as .onnx, and {folder.name} is a model for "
            f"{folder.config.task!r}. End the file's name in .keras."
        )
    return network_onnx.onnx_file(Tagger.load(folder)), usage.onnx_lines(folder, out)


FORMATS = {".keras": as_keras, ".onnx": as_onnx}
