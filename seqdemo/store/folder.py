"""Read a model folder. It holds only numbers and JSON: the network is always built by our code."""

import hashlib
import itertools
import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, TypeAdapter, ValidationError

from seqdemo.errors import ModelError, check_number
from seqdemo.fast.arrays import laid_out
from seqdemo.store.history import History

FORMAT_VERSION = 1

CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.json"
HISTORY = "history.json"
CARD = "README.md"
EDITED_CARD = "README.edited-{}.md"  # where an edited card goes when its model is replaced
PLOT = "training.png"
TABLE = "table"  # a key in WEIGHTS
FILES_TO_LOAD = (CONFIG, WEIGHTS, VOCABULARY, HISTORY)
MODEL_FILES = (*FILES_TO_LOAD, CARD, PLOT)

T = TypeVar("T")

DTYPES = {"F16": "<f2", "F32": "<f4", "F64": "<f8", "U32": "<u4"}


class Settings(BaseModel):
    """The shape of a network. Every size has a limit, so a config can't ask for all memory."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def between(low: float, high: float) -> AfterValidator:
    """A setting's limits, as in `units: Annotated[int, between(1, 1024)]`."""

    def check(value: float) -> float:
        check_number("it", value, low, high)
        return value

    return AfterValidator(check)


class Config(BaseModel):
    format_version: int
    task: str
    settings: dict[str, Any]


@dataclass(frozen=True)
class ModelFolder:
    name: str  # as the user gave it
    path: Path
    config: Config

    @classmethod
    def open(cls, name: str, path: Path, task: str | None = None) -> "ModelFolder":
        config = _read_json(name, path / CONFIG)
        version = config.get("format_version") if isinstance(config, dict) else None
        if version is None:
            raise ModelError(f"{name} is not a seqdemo model: its {CONFIG} has no format_version.")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ModelError(
                f"{name} has format {version}, but this seqdemo reads up to {FORMAT_VERSION}. "
                "Upgrade seqdemo."
            )
        folder = cls(name, path, _validate(name, CONFIG, Config, config))
        if task is not None and folder.config.task != task:
            raise ModelError(f"{name} is a model for {folder.config.task!r}, not for {task!r}.")
        return folder

    def settings(self, kind: type[T]) -> T:
        return _validate(self.name, CONFIG, kind, self.config.settings)

    def vocabulary(self, kind: Any) -> Any:
        return _validate(self.name, VOCABULARY, kind, _read_json(self.name, self.path / VOCABULARY))

    def history(self) -> History:
        return _validate(self.name, HISTORY, History, _read_json(self.name, self.path / HISTORY))

    def fingerprint(self) -> str:
        """Tells these weights from all others, wherever the folder is moved."""
        return hashlib.sha256((self.path / WEIGHTS).read_bytes()).hexdigest()[:16]

    def check_whole(self) -> None:
        """Read every file, without building the network."""
        self.history()
        self._read_weights()
        if (self.path / VOCABULARY).exists():
            self.vocabulary(object)

    def _read_weights(self) -> dict[str, np.ndarray]:
        try:
            return parse_safetensors((self.path / WEIGHTS).read_bytes())
        except FileNotFoundError:
            raise _damaged(self.name, f"{WEIGHTS} is missing") from None
        except ValueError:
            raise _damaged(self.name, f"{WEIGHTS} is truncated or corrupt") from None

    def weights(self, shapes: dict[str, list[tuple[int, ...]]]) -> dict[str, list[np.ndarray]]:
        """Each layer's arrays in float32, if the folder has exactly these layers and shapes."""
        saved = {key: it for key, it in self._read_weights().items() if key != TABLE}
        expected = {
            f"{layer}.{index}": shape
            for layer in shapes
            for index, shape in enumerate(shapes[layer])
        }
        if expected != {key: array.shape for key, array in saved.items()}:
            raise _damaged(self.name, f"{WEIGHTS} does not fit its config and vocabulary")
        arrays = {key: array.astype(np.float32) for key, array in saved.items()}
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise _damaged(self.name, f"{WEIGHTS} holds values that are not numbers")
        return {
            layer: laid_out([arrays[f"{layer}.{index}"] for index in range(len(shapes[layer]))])
            for layer in shapes
        }

    def table(self) -> np.ndarray:
        """The whole numbers that a model may keep beside its network's weights."""
        table = self._read_weights().get(TABLE)
        if table is None or table.dtype != np.uint32 or table.ndim != 1 or not len(table):
            raise _damaged(self.name, f"{WEIGHTS} has no table")
        return table.copy()  # or it would hold on to the whole file

    def load_weights(self, network: Any) -> Any:
        """Fill a Keras network, and return it."""
        layers = network.layers
        saved = self.weights({it.name: [tuple(w.shape) for w in it.weights] for it in layers})
        for layer in layers:
            layer.set_weights(saved[layer.name])
        return network


def edited_card_name(taken: Collection[str]) -> str:
    return next(name for name in map(EDITED_CARD.format, itertools.count(1)) if name not in taken)


def describe_invalid(error: ValidationError) -> str:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    message = first["msg"].removeprefix("Value error, ").removesuffix(".")
    return f"{place}: {message}" if place else message


def _read_json(name: str, path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        raise ModelError(f"{name} is not a whole model: {path.name} is missing.") from None
    except (ValueError, RecursionError):
        raise _damaged(name, f"{path.name} is truncated or not JSON") from None


def _validate(name: str, file: str, kind: type[T], value: Any) -> T:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise _damaged(name, f"{file} has a bad value ({describe_invalid(error)})") from None


def _damaged(name: str, cause: str) -> ModelError:
    return ModelError(f"{name} is damaged: {cause}.")


def parse_safetensors(content: bytes) -> dict[str, np.ndarray]:
    """Read-only views of `content`. Raises ValueError unless the header accounts for every byte.

    safetensors' own library has no build for the browser, where this runs too. The format: 8 bytes
    that give the header's length, the header in JSON, and then the arrays' bytes.
    """
    header_end = 8 + int.from_bytes(content[:8], "little")
    body, arrays, position = memoryview(content)[header_end:], {}, 0
    try:
        header = json.loads(content[8:header_end])
        header.pop("__metadata__", None)
        for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
            start, end = entry["data_offsets"]
            if not position == start <= end or min(entry["shape"], default=0) < 0:
                raise ValueError(f"{name} has a bad place or shape")
            values = np.frombuffer(body[start:end], DTYPES[entry["dtype"]])
            arrays[name], position = values.reshape(entry["shape"]), end
    except (AttributeError, KeyError, RecursionError, TypeError) as error:
        raise ValueError("the header is malformed") from error
    if header_end + position != len(content):
        raise ValueError("the file's length differs from its header's")
    return arrays


def as_safetensors(arrays: dict[str, np.ndarray]) -> bytes:
    """The reverse of `parse_safetensors`. Wide numbers go first, so that every array is aligned."""
    codes = {np.dtype(dtype): code for code, dtype in DTYPES.items()}
    header, body = {}, bytearray()
    for name in sorted(arrays, key=lambda name: (-arrays[name].itemsize, name)):
        array, start = arrays[name], len(body)
        body += array.tobytes()
        place = [start, len(body)]
        header[name] = {"dtype": codes[array.dtype], "shape": array.shape, "data_offsets": place}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text + body
