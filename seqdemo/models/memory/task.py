"""Memory: one network and its recipe."""

from seqdemo.models.memory.network import MemorySettings
from seqdemo.models.memory.recaller import Recaller
from seqdemo.models.task import CELL_HELP, Exercise, Preset, Task, later

MEMORY = Task(
    name="memory",
    open=Recaller.open,
    load_keras=later("seqdemo.models.memory.network_keras:load_network"),
    pipeline_tag="text-classification",
    usage="seqdemo recall --model MODEL",
    summary="a network that must keep a letter in mind across many digits, to compare the cells",
    presets={
        "memory": Preset(
            about="a recurrent network",
            settings=MemorySettings(),
            recipe=later("seqdemo.models.memory.network_keras:MemoryRecipe"),
            course=later("seqdemo.models.memory.course:MemoryCourse"),
            plan={"steps": 1_200, "batch_size": 32, "learning_rate": 0.01, "patience": 0},
        )
    },
    network_options={
        "distance": "digits between the letter and the answer",
        "cell": CELL_HELP,
        "units": "in each layer",
        "layers": "recurrent layers",
    },
    exercise=Exercise(
        title="A memory test",
        choices=dict(MemorySettings()) | {"learning_rate": 0.02},
        fixed={"steps": 800, "batch_size": 16, "patience": 0},
        shortcuts_in_browser={"validation_size": 256},
    ),
)
