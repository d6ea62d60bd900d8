"""Follow a run from the terminal: a progress bar, TensorBoard logs and a plot."""

import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tensorboard  # noqa: F401  # tf.summary.scalar needs it, but would say so only mid-run
from matplotlib.figure import Figure
from tqdm import tqdm

from seqdemo.errors import TrainingError
from seqdemo.store.history import Point
from seqdemo.training.monitor import Watcher
from seqdemo.training.recipe import Recipe
from seqdemo.training.runtime import as_graph, tf

METRICS = ("loss", "accuracy")
SAMPLE_CHARACTERS = 70


class TerminalWatcher(Watcher):
    def __init__(self, workspace: Path) -> None:
        self.logs = workspace / "tensorboard" / time.strftime("%Y%m%d-%H%M%S")
        self.bar: tqdm | None = None

    def started(self, recipe: Recipe) -> None:
        print(f"Training {recipe.network.count_params():,} parameters.", file=sys.stderr)
        with self._logging():
            self.board = tf.summary.create_file_writer(str(self.logs))
            measure = as_graph(lambda *batch: recipe.measure(batch, False), recipe.validation[0])
            with self.board.as_default():
                tf.summary.graph(measure.get_concrete_function().graph)

    def stepped(self, step: int, progress: float, loss: float) -> None:
        if self.bar is None:  # made here, so that a resumed run's time left starts from its place
            layout = "{percentage:3.0f}%|{bar}| {remaining} left{postfix}"
            in_a_log = not sys.stderr.isatty()
            self.bar = tqdm(total=1.0, initial=progress, bar_format=layout, disable=in_a_log)
        self.bar.set_postfix_str(f"step {step:,}, loss {loss:.4f}", refresh=False)
        self.bar.update(progress - self.bar.n)

    def validated(self, point: Point) -> None:
        with self._logging(), self.board.as_default(point.step):
            for metric in METRICS:
                tf.summary.scalar(f"{metric}/training", getattr(point, metric))
                tf.summary.scalar(f"{metric}/validation", getattr(point, f"validation_{metric}"))
            self.board.flush()
        tqdm.write(
            f"step {point.step:>7,}  loss {point.loss:.4f}  validation: "
            f"loss {point.validation_loss:.4f}, accuracy {point.validation_accuracy:.4f}",
            file=sys.stderr,
        )
        if point.sample:
            tqdm.write(f"{'':14}{point.sample[:SAMPLE_CHARACTERS]!r}", file=sys.stderr)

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

    @contextmanager
    def _logging(self) -> Iterator[None]:
        """TensorFlow has errors of its own for what Python calls an OSError."""
        try:
            yield
        except tf.errors.OpError as error:
            cause = error.message.rpartition("; ")[2].partition("\n")[0].partition(" [Op:")[0]
            raise TrainingError(f"Can't write to {self.logs}: {cause}.") from None
