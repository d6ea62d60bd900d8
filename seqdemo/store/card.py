"""The model card: a README.md with the metadata that the Hub reads."""

import hashlib
import json
from importlib.util import find_spec
from typing import Any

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
    parts = [
        front_matter(name, config.task, history),
        f"# {name}",
        history.summary,
        *(usage if history.usage else []),
        "## Figures",
        "\n".join(["| measure | value | on |", "|---|---|---|", *rows]),
        "## Training",
        f"- Network: {history.parameters:,} parameters{settings}.\n"
        f"- Data: {history.data}\n"
        f"- Time: {_time(history)}",
        "\n".join(["```sh", *history.commands, "```"]),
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
    about: dict[str, Any] = {
        # Not "keras": the Hub would then offer keras.saving.load_model, which can't open this.
        "library_name": "seqdemo",
        "license": history.license,
        "pipeline_tag": history.pipeline_tag,
        "tags": ["seqdemo", history.tag, task],
    }
    if not find_spec("huggingface_hub"):  # in a browser. JSON is YAML too
        lines = [f"{key}: {json.dumps(value)}" for key, value in about.items() if value]
        return "\n".join(["---", *lines, "---"])

    from huggingface_hub import EvalResult, ModelCardData

    results = [
        EvalResult(
            task_type=history.pipeline_tag,
            dataset_type="custom",
            dataset_name=figure.data,
            # The Hub files results by type and config, so this keeps our data sets apart.
            dataset_config=figure.data,
            metric_type=figure.name,
            metric_name=figure.name,
            metric_value=figure.value,
        )
        for figure in history.figures
    ]
    metadata = ModelCardData(
        **about, model_name=name if results else None, eval_results=results or None
    )
    return f"---\n{metadata.to_yaml()}\n---"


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
