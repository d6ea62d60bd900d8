"""Watch a forward pass, and note each layer's numbers as a Stage.

A Recorder takes the place of `ops`, as a Tape does. So a network needs no description beside its
forward pass, and one that isn't being watched pays nothing.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from seqdemo.fast.arrays import rows_of
from seqdemo.models import layers
from seqdemo.models.flow import Stage
from seqdemo.models.gates import Gates
from seqdemo.models.layers import Recurrent, Weights
from seqdemo.models.tape import Tape

KINDS = {  # of stage, for each function of layers.py that is one
    "dense": "dense",
    "product": "dense",
    "relu": "relu",
    "convolution": "convolution",
    "layer_norm": "norm",
    "rms_norm": "norm",
    "attention": "attention",
    "recurrent": "recurrent",
    "lstm": "recurrent",
    "two_way_lstm": "recurrent",
}


class Recorder:
    """For a batch of one sequence."""

    def __init__(self, weights: Weights) -> None:
        self.stages: list[Stage] = []
        self._names = {id(array): name for name, arrays in weights.items() for array in arrays}
        self._tape, self._latest = Tape(), np.empty(0)  # the latest layer's output

    def __getattr__(self, function: str) -> Callable[..., Any]:
        return partial(self._call, function) if function in KINDS else getattr(layers, function)

    def _call(self, function: str, *arguments: Any) -> Any:
        tape, caller, kind = self._tape, sys._getframe(1), KINDS[function]
        tape.states.clear()
        result = getattr(tape, function)(*arguments)
        x = rows_of(next(it for it in arguments if isinstance(it, np.ndarray)))
        y = result[0] if isinstance(result, tuple) else result
        self._notice_residual(x)
        self._latest = rows_of(y)

        layer = arguments[0] if isinstance(arguments[0], Recurrent) else None
        given = vars(layer).values() if layer else arguments
        weights = [it for it in given if id(it) in self._names]
        stage = Stage(
            kind,
            self._names[id(weights[0])] if weights else self._numbered(kind),
            self._latest,
            code=[caller.f_code, getattr(layers, function)],
            lines=[caller.f_lineno],
            parameters=sum(array.size for array in weights),
            inputs=x,
        )
        if kind == "recurrent":
            self._add_recurrent(stage, layer.cell if layer else "lstm")
        elif kind == "attention":
            heads_side_by_side = y[0].swapaxes(0, 1).reshape(y.shape[2], -1)
            self.stages.append(replace(stage, values=heads_side_by_side, attention=result[1][0]))
        elif kind == "relu" and self.stages and self.stages[-1].kind == "dense":
            self.stages[-1] = replace(self.stages[-1], kind="dense_relu", values=self._latest)
        elif kind == "convolution":
            reach = len(arguments[1]) // 2
            self.stages.append(replace(stage, kind=kind if reach else "dense_relu", reach=reach))
        elif kind != "relu":
            self.stages.append(stage)
        return result

    def _numbered(self, kind: str) -> str:
        """A name for a stage that has no weights."""
        return f"{kind}_{sum(stage.kind == kind for stage in self.stages)}"

    def _add_recurrent(self, stage: Stage, cell: layers.CellKind) -> None:
        """A stage for each direction."""
        code = [stage.code[0], getattr(layers, f"{cell}_step")]
        parameters = stage.parameters // len(self._tape.states)
        for is_backwards, states in enumerate(self._tape.states):
            gates = Gates.of(cell, [states])
            [outputs] = gates.values["output"]
            one = replace(stage, values=outputs, gates=gates, code=code, parameters=parameters)
            if is_backwards:
                one = replace(one.as_backwards(), name=f"{stage.name}_backwards")
            self.stages.append(one)

    def _notice_residual(self, x: np.ndarray) -> None:
        """`x + layer(x)` calls no function of ours, but the next layer's input shows it."""
        if x.shape != self._latest.shape:
            return
        for start, first in reversed(list(enumerate(self.stages))):
            skipped = first.inputs
            if first.is_beside or skipped is None or skipped.shape != x.shape:
                continue
            if np.array_equal(skipped + self._latest, x):
                self.stages[start:] = _as_block(self.stages[start:], x)
                return


def _as_block(branch: list[Stage], total: np.ndarray) -> list[Stage]:
    """The layers that a residual skips, as one stage. Recurrent ones stay in sight."""
    first, lines = branch[0], [line for stage in branch for line in stage.lines]
    added = Stage("sum", "sum", total, first.code[:1], lines)
    if first.gates:
        return [*branch, replace(added, name=f"{first.name}_sum")]
    attending = [stage for stage in branch if stage.attention is not None]
    chief = attending[0] if attending else branch[-1]
    kind = chief.kind if attending or len(branch) == 1 else "feed_forward"
    parameters = sum(stage.parameters for stage in branch)
    whole = replace(chief, kind=kind, values=total, inputs=None, lines=lines, parameters=parameters)
    return [replace(whole, name=first.name.replace("_norm", ""), parts=[*branch, added])]
