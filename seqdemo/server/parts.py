"""The pieces that every tab is built from."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import gradio as gr

from seqdemo.errors import SeqdemoError
from seqdemo.views.i18n import label
from seqdemo.views.limits import WORKERS
from seqdemo.views.models import Shelf
from seqdemo.views.render import error_view, render


def view(elem_id: str, value: str = "") -> gr.HTML:
    """A place for HTML from `render`. A click on a [data-pick] inside it is a `select` event."""
    return gr.HTML(
        value,
        elem_id=elem_id,
        elem_classes="view",
        apply_default_css=False,
        js_on_load="element.addEventListener('pick', (event) => trigger('select', event.detail))",
    )


def note(text: str, style: str = "hint") -> gr.HTML:
    return gr.HTML(render("page.note", text, style), apply_default_css=False)


def fold(title: Any, *, is_open: bool = False) -> gr.Accordion:
    return gr.Accordion(title, open=is_open, elem_classes="fold")


def file_box(title: Any, elem_id: str, *, interactive: bool = True) -> gr.File:
    return gr.File(
        label=title, interactive=interactive, height=120, elem_id=elem_id, elem_classes="file"
    )


def model_picker(shelf: Shelf, elem_id: str) -> gr.Radio:
    return gr.Radio(
        shelf.labels,
        value=shelf.labels[0],
        label=label("Model"),
        visible=len(shelf.labels) > 1 or "hidden",
        elem_id=elem_id,
    )


def example_buttons(box: gr.Textbox, examples: Sequence[str]) -> list[Any]:
    """Buttons that fill `box` in. Returns triggers that fire once it is filled."""
    with gr.Row(elem_classes="examples"):
        buttons = [gr.Button(text.strip(), size="sm", min_width=0, scale=0) for text in examples]
    return [
        button.click(None, outputs=box, js=f"() => {text!r}", api_visibility="private").then
        for button, text in zip(buttons, examples, strict=True)
    ]


def listen(
    triggers: Sequence[Any],
    function: Callable[..., Any],
    inputs: Sequence[Any],
    outputs: Sequence[Any],
    *,
    job: str = "quick",
    **options: Any,
) -> Any:
    """Run `function` on any trigger. If it fails, the first output shows why and the rest clear."""

    def failed(error: SeqdemoError) -> Any:
        rest = [None if _shows_a_result(output) else gr.skip() for output in outputs[1:]]
        return (error_view(error), *rest) if rest else error_view(error)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except SeqdemoError as error:
            return failed(error)

    @functools.wraps(function)
    def stream(*arguments: Any) -> Iterator[Any]:
        try:
            yield from function(*arguments)
        except SeqdemoError as error:
            yield failed(error)

    defaults = {
        # Values come as the browser sent them, so that our checks, which are translated, see them.
        "preprocess": any(isinstance(component, gr.File) for component in inputs),
        "api_visibility": "private",
        "show_progress": "minimal" if job == "bulk" else "hidden",
        "trigger_mode": "always_last",
        "concurrency_id": job,
        "concurrency_limit": WORKERS[job],
    }
    wrapped = stream if inspect.isgeneratorfunction(function) else call
    return _merged(triggers)(wrapped, list(inputs), list(outputs), **defaults | options)


def _merged(triggers: Sequence[Any]) -> Any:
    """One trigger for many. With a listener each, a slow old answer could replace a newer one."""
    if len(triggers) == 1:
        return triggers[0]
    relay = gr.Number(visible="hidden", container=False)
    for trigger in triggers:
        trigger(None, outputs=relay, js="() => Math.random()", api_visibility="private")
    return relay.change


def _shows_a_result(component: Any) -> bool:
    """An old result must not stand beside an error. What a visitor typed must not be lost."""
    return isinstance(component, gr.HTML) or getattr(component, "interactive", None) is False


def picked(event: gr.EventData) -> tuple[Any, Any]:
    """The text and the place in it that a visitor clicked, unchecked."""
    data = event._data if isinstance(event._data, dict) else {}
    return data.get("text"), data.get("place")
