"""Memory: one network and its recipe."""

from seqdemo.models.memory.recaller import Recaller
from seqdemo.models.memory.recipe import MemoryRecipe
from seqdemo.models.task import CELL_HELP, Task, later

MEMORY = Task(
    name="memory",
    open=Recaller.open,
    load_keras=later("seqdemo.models.memory.network_keras:load_network"),
    pipeline_tag="text-classification",
    usage="seqdemo recall --model MODEL",
    recipes={"memory": MemoryRecipe},
    network_options={
        "distance": "digits between the letter and the answer",
        "cell": CELL_HELP,
        "units": "in each layer",
        "layers": "recurrent layers",
    },
)
