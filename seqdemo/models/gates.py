"""Look inside recurrent cells: all that they computed on an input, and what they follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seqdemo.models.layers import CellKind, Step
from seqdemo.store.history import Cell

MIN_CORRELATION = 0.4  # below this, nobody would see the pattern


@dataclass(frozen=True)
class Gates:
    """`values` holds an array of [layer, step, unit] for each term of the cell's equations.

    The names are the fields of the cell's step in layers.py, and what the step started
    from: `previous_output`, and for an LSTM `previous_cell`.
    """

    cell: CellKind
    values: dict[str, np.ndarray]

    @classmethod
    def of(cls, cell: CellKind, states: Sequence[Sequence[Step]]) -> "Gates":
        """Each layer's `states` on one sequence: where it started, and then one for each step."""
        stacked: np.ndarray = np.array(states)
        by_name = stacked[:, :, :, 0].transpose(2, 0, 1, 3)  # [name, layer, step, unit]
        values = {}
        for name, array in zip(states[0][0]._fields, by_name, strict=True):
            values[name] = array[:, 1:]
            if name in ("cell", "output"):
                values[f"previous_{name}"] = array[:, :-1]
        return cls(cell, values)

    def unit(self, layer: int, unit: int) -> dict[str, np.ndarray]:
        """One unit's values along the input."""
        return {name: array[layer, :, unit] for name, array in self.values.items()}


def telling_cells(outputs: np.ndarray, features: Mapping[str, Sequence[float]]) -> list[Cell]:
    """For each feature, the cell whose output correlates with it most, if it does so clearly.

    `outputs` is [layer, step, unit], and a feature has a value for each step.
    """
    outputs, cells = _standardised(outputs, axis=1), []
    for name, values in features.items():
        correlations = _standardised(np.array(values, np.float32), axis=0) @ outputs / len(values)
        layer, unit = np.unravel_index(np.abs(correlations).argmax(), correlations.shape)
        best = round(float(correlations[layer, unit]), 3)
        if abs(best) >= MIN_CORRELATION:
            cells.append(Cell(follows=name, layer=int(layer), unit=int(unit), correlation=best))
    return cells


def _standardised(values: np.ndarray, axis: int) -> np.ndarray:
    centred = values - values.mean(axis, keepdims=True)
    return centred / (centred.std(axis, keepdims=True) + 1e-9)
