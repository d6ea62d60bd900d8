"""history.json: how a model was trained and what it scored. The card and the page show it."""

import hashlib

from pydantic import BaseModel


class TaggedLine(BaseModel):
    """A line as it should be spaced, and what a spacer made of it without its spaces."""

    line: str
    probabilities: list[float]  # of a space after each code point that isn't one


class Point(BaseModel):
    """One validation during training."""

    step: int
    seconds: float
    loss: float
    accuracy: float
    validation_loss: float
    validation_accuracy: float
    sample: str = ""  # what the network wrote or answered at this step
    f1: float | None = None  # a spacer's, on held-out lines
    tagged: list[TaggedLine] = []  # a few of those lines


class Figure(BaseModel):
    """One measured result."""

    name: str
    value: float
    data: str  # what it was measured on


class Cell(BaseModel):
    """An LSTM unit of a text model whose output follows something that a reader can see."""

    follows: str  # a key of seqdemo.models.text.cells.FEATURES
    layer: int
    unit: int
    correlation: float


class History(BaseModel):
    summary: str = ""
    usage: str = ""  # a command that tries the model, which it calls MODEL
    pipeline_tag: str = "other"  # the Hub's name for the task
    tag: str = "rnn"  # and for the kind of network
    language: str | None = None  # of the text that it is for, as an ISO 639 code
    commands: list[str] = []  # oldest first: those of a parent or teacher come before this run's
    rebuilding: str = ""  # Markdown: how to make it from nothing
    hardware: str = ""
    data: str = ""
    limits: str = ""
    license: str | None = None  # a Hub licence id
    credits: str = ""  # Markdown
    parameters: int = 0
    kept_step: int = 0  # the step whose weights were saved
    curve: list[Point] = []
    figures: list[Figure] = []
    cells: list[Cell] = []
    accuracy_by_digits: list[float] = []  # exact answers when the longer number has 1, 2, … digits
    gradients: dict[str, list[float]] = {}  # for a moment of training: sizes 0, 1, … steps back
    parents: list[str] = []  # fingerprints of the weights that it was trained --from, oldest first
    earlier_runs: dict[str, float] = {}  # the seconds of each run of its parents and teachers

    @property
    def runs(self) -> dict[str, float]:
        """With its own. A run is known by its curve, so one inherited twice counts once."""
        if not self.curve:
            return self.earlier_runs
        curve = repr([(point.step, point.seconds, point.loss) for point in self.curve])
        run = hashlib.sha256(curve.encode()).hexdigest()[:16]
        return self.earlier_runs | {run: self.curve[-1].seconds}

    @property
    def total_seconds(self) -> float:
        return sum(self.runs.values())
