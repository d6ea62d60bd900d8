"""The model card: a README.md with the metadata that the Hub reads."""

from typing import Any

import yaml

from seqdemo.store.folder import PLOT, Config
from seqdemo.store.history import Figure, History


def model_card(name: str, config: Config, history: History, *, has_plot: bool) -> str:
    hub_task, command = history.pipeline_tag, history.usage
    settings = "".join(f", {key} {value}" for key, value in config.settings.items())
    rows = [f"| {f.name} | {format_figure(f)} | {f.data} |" for f in history.figures]
    minutes = history.curve[-1].seconds / 60 if history.curve else 0
    parts = [
        f"---\n{yaml.safe_dump(_metadata(name, hub_task, config, history), allow_unicode=True)}---",
        f"# {name}",
        history.summary,
        command and "It runs with seqdemo. MODEL is this folder, or its name on the Hub.",
        command and f"```sh\n{command}\n```",
        "## Figures",
        "\n".join(["| measure | value | on |", "|---|---|---|", *rows]),
        "## Training",
        f"- Network: {history.parameters:,} parameters{settings}.\n"
        f"- Data: {history.data}\n"
        f"- Run: {minutes:.1f} minutes with {history.hardware}. "
        f"The weights are those of step {history.kept_step:,}.",
        "\n".join(["```sh", *history.commands, "```"]),
        f"![Loss and accuracy during training]({PLOT})" if has_plot else "",
        "## Limits",
        history.limits,
        f"## Credits\n\n{history.credits.strip()}" if history.credits else "",
    ]
    return "\n\n".join(part for part in parts if part) + "\n"


def format_figure(figure: Figure) -> str:
    return f"{figure.value:,.0f}" if figure.value.is_integer() else f"{figure.value:,.4f}"


def _metadata(name: str, hub_task: str, config: Config, history: History) -> dict[str, Any]:
    results = [
        {
            "task": {"type": hub_task},
            "dataset": {"name": figure.data, "type": "custom"},
            "metrics": [{"name": figure.name, "type": figure.name, "value": figure.value}],
        }
        for figure in history.figures
    ]
    metadata: dict[str, Any] = {
        "library_name": "keras",
        "license": history.license,
        "pipeline_tag": hub_task,
        "tags": ["seqdemo", "rnn", config.task],
        "model-index": results and [{"name": name, "results": results}],
    }
    return {key: value for key, value in metadata.items() if value}
