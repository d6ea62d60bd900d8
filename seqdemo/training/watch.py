"""Follow a run from the terminal: a progress bar, TensorBoard logs and a plot."""

import io
import sys
import time
from pathlib import Path

from matplotlib.figure import Figure
from tensorboard.summary import Writer
from tqdm import tqdm

from seqdemo.store.history import Point
from seqdemo.training.recipe import Recipe
from seqdemo.training.run import Watcher
from seqdemo.training.runtime import as_graph, tf

METRICS = ("loss", "accuracy")


class TerminalWatcher(Watcher):
    def __init__(self, workspace: Path) -> None:
        self.logs = workspace / "tensorboard" / time.strftime("%Y%m%d-%H%M%S")
        self.bar: tqdm | None = None

    def started(self, recipe: Recipe) -> None:
        print(f"Training {recipe.network.count_params():,} parameters.", file=sys.stderr)
        self.board = Writer(str(self.logs))
        _log_graph(recipe, self.logs)

    def stepped(self, step: int, progress: float, loss: float) -> None:
        if self.bar is None:  # made here, so that a resumed run's time left starts from its place
            layout = "{percentage:3.0f}%|{bar}| {remaining} left{postfix}"
            pause = 0.2 if sys.stderr.isatty() else 30
            self.bar = tqdm(total=1.0, initial=progress, bar_format=layout, mininterval=pause)
        self.bar.set_postfix_str(f"step {step:,}, loss {loss:.4f}", refresh=False)
        self.bar.update(progress - self.bar.n)

    def validated(self, point: Point) -> None:
        for metric in METRICS:
            for prefix, part in [("", "training"), ("validation_", "validation")]:
                value = getattr(point, prefix + metric)
                self.board.add_scalar(f"{metric}/{part}", value, point.step)
        self.board.flush()
        tqdm.write(
            f"step {point.step:>7,}  loss {point.loss:.4f}  validation: "
            f"loss {point.validation_loss:.4f}, accuracy {point.validation_accuracy:.4f}",
            file=sys.stderr,
        )

    def finishing(self) -> None:
        self.board.close()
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


def _log_graph(recipe: Recipe, logs: Path) -> None:
    measure = as_graph(lambda *batch: recipe.measure(batch, False), *recipe.batch_specs())
    with tf.summary.create_file_writer(str(logs)).as_default():
        tf.summary.graph(measure.get_concrete_function().graph)
