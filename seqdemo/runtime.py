"""Moved to seqdemo.training.runtime."""

from seqdemo.training.runtime import Spec, Tensor, as_graph, keras, tf, traced

__all__ = ["Spec", "Tensor", "as_graph", "keras", "tf", "traced"]
