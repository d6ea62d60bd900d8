"""A run's logs for TensorBoard. Its own writers need TensorFlow, or fail in another thread."""

import time
from pathlib import Path
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

from seqdemo.errors import writing_to


class Board:
    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / "tensorboard" / time.strftime("%Y%m%d-%H%M%S")

    def add_scalars(self, step: int, scalars: dict[str, float]) -> None:
        values = [{"tag": tag, "simple_value": value} for tag, value in scalars.items()]
        self.add(step=step, summary={"value": values})

    def add(self, **fields: Any) -> None:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with open(self.folder / "events.out.tfevents", "ab") as file:
                RecordWriter(file).write(Event(wall_time=time.time(), **fields).SerializeToString())
