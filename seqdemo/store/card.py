"""The model card: a README.md with the metadata that the Hub reads."""

import hashlib
import json
import re

import numpy as np

from seqdemo.store.folder import PLOT, Config
from seqdemo.store.history import Figure, History

KERAS_CALL = 'from seqdemo.training import load_keras\n\nnetwork = load_keras("MODEL")'


def model_card(name: str, config: Config, history: History, *, has_plot: bool) -> str:
    settings = "".join(f", {key} {value}" for key, value in config.settings.items())
    rows = [f"| {f.name} | {format_figure(f)} | {f.data} |" for f in history.figures]
    usage = [
        "It runs with seqdemo. MODEL is this folder, or its name on the Hub.",
        f"```sh\n{history.usage}\n```",
        "With seqdemo's `train` extra, this gives the Keras network:",
        f"```python\n{KERAS_CALL}\n```",
    ]
    figures = ["## Figures", "\n".join(["| measure | value | on |", "|---|---|---|", *rows])]
    time = f"\n- Time: {_time(history)}" if history.runs else ""  # a tutorial records none
    parts = [
        front_matter(name, config.task, history),
        f"# {name}",
        history.summary,
        *(usage if history.usage else []),
        *(figures if rows else []),
        "## Training",
        f"- Network: {history.parameters:,} parameters{settings}.\n- Data: {history.data}{time}",
        history.rebuilding,
        "\n".join(["```sh", *history.commands, "```"]) if history.commands else "",
        f"![Loss and accuracy during training]({PLOT})" if has_plot else "",
        "## Limits",
        history.limits,
        f"## Credits\n\n{history.credits.strip()}" if history.credits else "",
    ]
    return stamped(_with_unix_line_ends("\n\n".join(part for part in parts if part)))


def is_edited(card: bytes) -> bool:
    """False only for a card that is still exactly as it was `stamped`."""
    text = _with_unix_line_ends(card.decode(errors="replace"))
    return text != stamped(text.rpartition("\n\n")[0])


def format_figure(figure: Figure) -> str:
    return f"{figure.value:,.0f}" if figure.value.is_integer() else f"{figure.value:,.4f}"


def front_matter(name: str, task: str, history: History) -> str:
    """Written out here, since a browser, which saves models too, has no library for YAML."""
    pipeline = _yaml(history.pipeline_tag)
    # Not "keras": the Hub would then offer keras.saving.load_model, which can't open this.
    about = {"library_name": "seqdemo", "language": history.language, "license": history.license}
    lines = [f"{key}: {_yaml(value)}" for key, value in about.items() if value]
    lines += [f"pipeline_tag: {pipeline}", "tags:"]
    lines += [f"- {_yaml(tag)}" for tag in ("seqdemo", history.tag, task)]
    if history.figures:
        lines += ["model-index:", f"- name: {_yaml(name)}", "  results:"]
    for figure in history.figures:
        data, metric = _yaml(figure.data), _yaml(figure.name)
        value = np.format_float_positional(figure.value, trim="0")  # to YAML, 1e-05 is text
        lines += [
            f"  - task: {{type: {pipeline}}}",
            # The Hub files results by type and config, so the config keeps our data sets apart.
            f"    dataset: {{name: {data}, type: custom, config: {data}}}",
            f"    metrics: [{{name: {metric}, type: {metric}, value: {value}}}]",
        ]
    return "\n".join(["---", *lines, "---"])


def _yaml(text: str) -> str:
    """A plain word as it is, and all else in quotes."""
    is_plain = re.fullmatch(r"(?!(yes|no|on|off|true|false|null)$)[a-z][a-z0-9._-]+", text)
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


def _time(history: History) -> str:
    seconds = history.total_seconds
    time = f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:,.0f} minutes"
    if history.earlier_runs:
        time += f" over {len(history.earlier_runs) + 1} runs, the last"
    return f"{time} with {history.hardware}."


def stamped(text: str) -> str:
    """The stamp is a hash of the text above it, so any edit shows."""
    return f"{text}\n\n<!-- seqdemo {hashlib.sha256(text.encode()).hexdigest()[:16]} -->\n"


def _with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n")  # git on Windows changes them without anyone editing
