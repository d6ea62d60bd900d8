"""history.json: how a model was trained and what it scored. The card and the page show it."""

from pydantic import BaseModel


class Point(BaseModel):
    """One validation during training."""

    step: int
    seconds: float
    loss: float
    accuracy: float
    validation_loss: float
    validation_accuracy: float
    sample: str = ""  # what the network wrote or answered at this step


class Figure(BaseModel):
    """One measured result."""

    name: str
    value: float
    data: str  # what it was measured on


class Cell(BaseModel):
    """An LSTM unit of a text model whose output follows something that a reader can see."""

    follows: str  # a key of seqdemo.text.cells.FEATURES
    layer: int
    unit: int
    correlation: float


class History(BaseModel):
    summary: str = ""
    usage: str = ""  # a command that tries the model, which it calls MODEL
    pipeline_tag: str = "other"  # the Hub's name for the task
    commands: list[str] = []  # oldest first: those of a parent or teacher come before this run's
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
