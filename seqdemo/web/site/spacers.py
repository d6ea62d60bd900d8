"""A spacer's 8-bit graph on the site: the build writes it down, and the browser only runs it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from seqdemo.proofreader.spacer import Spacer
from seqdemo.store.folder import ModelFolder

GRAPH = "network.onnx"  # beside a spacer's weights, in the browser's copy of its folder


def open_in_browser(folder: ModelFolder, open_graph: Callable[[bytes], Any] | None) -> Spacer:
    """`open_graph` is that of static/onnx.js. Without it, or a graph, the spacer runs on NumPy."""
    spacer = Spacer(folder, full_precision=True)  # first, as this is what asks for the download
    if open_graph and (folder.path / GRAPH).exists():
        run = open_graph((folder.path / GRAPH).read_bytes())

        def quantized(embedded: np.ndarray) -> np.ndarray:
            logits = np.frombuffer(run(np.ascontiguousarray(embedded)).to_bytes(), np.float32)
            return logits.reshape(*embedded.shape[:2], -1)

        spacer.tagger.quantized, spacer.tagger.full_precision = quantized, False
    return spacer
