"""Follow a run from the terminal: a progress bar, TensorBoard logs and a plot."""

import io
import sys
from pathlib import Path

from matplotlib.figure import Figure
from tqdm import tqdm

from seqdemo.store.history import Point
from seqdemo.training.board import Board
from seqdemo.training.monitor import Watcher
from seqdemo.training.recipe import Recipe
from seqdemo.training.runtime import keras

METRICS = ("loss", "accuracy")
SAMPLE_CHARACTERS = 70


class TerminalWatcher(Watcher):
    def __init__(self, workspace: Path) -> None:
        self.board = Board(workspace)
        self.bar: tqdm | None = None

    def started(self, recipe: Recipe) -> None:
        print(f"Training {recipe.network.count_params():,} parameters.", file=sys.stderr)
        if keras.backend.backend() == "tensorflow":  # TensorBoard draws no other graphs
            from seqdemo.training.devices_tensorflow import as_graph

            measure = as_graph(lambda batch: recipe.measure(batch, False), recipe.validation[0])
            graph = measure.get_concrete_function().graph.as_graph_def()
            self.board.add(graph_def=graph.SerializeToString())

    def stepped(self, step: int, progress: float, loss: float) -> None:
        if self.bar is None:  # made here, so that a resumed run's time left starts from its place
            layout = "{percentage:3.0f}%|{bar}| {remaining} left{postfix}"
            in_a_log = not sys.stderr.isatty()
            self.bar = tqdm(total=1.0, initial=progress, bar_format=layout, disable=in_a_log)
        self.bar.set_postfix_str(f"step {step:,}, loss {loss:.4f}", refresh=False)
        self.bar.update(progress - self.bar.n)

    def validated(self, point: Point) -> None:
        scalars = {f"{it}/training": getattr(point, it) for it in METRICS}
        scalars |= {f"{it}/validation": getattr(point, f"validation_{it}") for it in METRICS}
        if point.f1 is not None:
            scalars["f1/validation"] = point.f1
        self.board.add_scalars(point.step, scalars)
        tqdm.write(
            f"step {point.step:>7,}  loss {point.loss:.4f}  validation: "
            f"loss {point.validation_loss:.4f}, accuracy {point.validation_accuracy:.4f}"
            + ("" if point.f1 is None else f", F1 {point.f1:.4f}"),
            file=sys.stderr,
        )
        if sample := point.sample.partition("\n")[0] if point.tagged else point.sample:
            tqdm.write(f"{'':14}{sample[:SAMPLE_CHARACTERS]!r}", file=sys.stderr)

    def finishing(self) -> None:
        if self.bar is not None:
            self.bar.close()
        print("Measuring the finished network.", file=sys.stderr)

    def plot(self, curve: list[Point]) -> bytes:
        figure = Figure(figsize=(8, 3), layout="constrained")
        steps = [point.step for point in curve]
        for axes, metric in zip(figure.subplots(1, 2), METRICS, strict=True):
            axes.plot(steps, [getattr(p, metric) for p in curve], "--", label="training")
            axes.plot(
                steps, [getattr(p, f"validation_{metric}") for p in curve], label="validation"
            )
            axes.set(xlabel="step", title=metric, yscale="log" if metric == "loss" else "linear")
            axes.legend()
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=90, metadata={"Software": None})
        return png.getvalue()
