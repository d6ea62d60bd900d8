"""Options for the shape of a network. Each is named after the field of Settings that it sets."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import TYPE_CHECKING, get_args

if TYPE_CHECKING:
    from seqdemo.store.folder import Settings


def add_network_options(
    parser: ArgumentParser, meanings: Mapping[str, str], defaults: Mapping[str, "Settings"]
) -> None:
    """`defaults` has the settings of each variant, the usual one first. The help shows them."""
    add = parser.add_argument_group("the network").add_argument
    for name, meaning in meanings.items():
        having = {variant: s for variant, s in defaults.items() if name in type(s).model_fields}
        first, *_ = having.values()
        usual, option = getattr(first, name), "--" + name.replace("_", "-")
        if isinstance(usual, bool):
            add(option, action="store_true", default=None, help=meaning)
            continue
        others = [f", {v} for {k}" for k, s in having.items() if (v := getattr(s, name)) != usual]
        choices = get_args(type(first).model_fields[name].annotation) or None
        text = f"{meaning}; default: {usual}{''.join(others)}"
        add(option, type=type(usual), choices=choices, help=text)
