"""The description in `views`, drawn with Gradio's components."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from seqdemo.web import limits
from seqdemo.web.server.api import add_endpoints
from seqdemo.web.views import controls as c
from seqdemo.web.views.page import Page, static_text
from seqdemo.web.views.render import render

STATIC = Path(__file__).parent / "static"
# Where a component has its own name for a property that wiring.js writes.
PROPERTY_NAMES: dict[type, dict[str, str]] = {
    gr.Tabs: {"value": "selected"},
    gr.Accordion: {"value": "open"},
    gr.Button: {"label": "value"},
}

# page.css defines each var(--…) for light and for dark.
_COLOURS = {
    "body_background_fill": "var(--paper)",
    "body_text_color": "var(--ink)",
    "body_text_color_subdued": "var(--faint)",
    "background_fill_primary": "var(--card)",
    "background_fill_secondary": "var(--well)",
    "block_background_fill": "transparent",
    "block_title_text_color": "var(--faint)",
    "block_label_background_fill": "var(--card)",
    "block_label_text_color": "var(--faint)",
    "border_color_primary": "var(--line)",
    "input_background_fill": "var(--well)",
    "input_border_color": "var(--line)",
    "input_border_color_focus": "var(--accent)",
    "input_placeholder_color": "var(--faint)",
    "slider_color": "var(--accent)",
    "button_primary_background_fill": "var(--accent)",
    "button_primary_background_fill_hover": "var(--ink)",
    "button_primary_text_color": "var(--card)",
    "button_primary_text_color_hover": "var(--card)",
    "button_secondary_background_fill": "var(--well)",
    "button_secondary_background_fill_hover": "var(--line)",
    "button_secondary_text_color": "var(--ink)",
    "checkbox_label_background_fill": "var(--well)",
    "checkbox_label_background_fill_hover": "var(--line)",
    "checkbox_label_background_fill_selected": "var(--accent-soft)",
}

THEME = gr.themes.Base(
    primary_hue="teal",
    secondary_hue="teal",
    neutral_hue="stone",
    font=["system-ui", "Segoe UI", "Noto Sans", "sans-serif"],
    font_mono=["ui-monospace", "Menlo", "Consolas", "DejaVu Sans Mono", "monospace"],
).set(
    **_COLOURS,
    **{f"{name}_dark": value for name, value in _COLOURS.items()},
    color_accent="var(--accent)",
    block_border_width="0px",
    block_padding="0px",
    input_border_width="1px",
    input_radius="8px",
    button_large_radius="8px",
    button_large_text_size="15px",
    button_large_padding="9px 16px",
    checkbox_label_padding="4px 10px",
    checkbox_label_text_size="13px",
    layout_gap="14px",
)


class Blocks(gr.Blocks):
    async def preprocess_data(
        self, block_fn: Any, inputs: list[Any], *rest: Any, **more: Any
    ) -> Any:
        """Gradio's clients fill in the arguments that a call leaves out. Plain HTTP needs us to."""
        defaults = [getattr(component, "value", None) for component in block_fn.inputs]
        return await super().preprocess_data(
            block_fn, inputs + defaults[len(inputs) :], *rest, **more
        )


def build_blocks(page: Page) -> gr.Blocks:
    drawn: dict[str, Any] = {}  # by id, the components that wiring.js can redraw
    with Blocks(title=page.outline.title, analytics_enabled=False) as blocks:
        header = gr.HTML(
            render("page.header", page.outline),
            apply_default_css=False,
            js_on_load="gradioHost.connect(() => trigger('change'))",
        )
        with gr.Tabs(overflow_behavior="wrap") as drawn["tabs"]:
            for tab in page.tabs:
                with gr.Tab(tab.label, id=tab.name) as drawn[f"tab-{tab.name}"]:
                    _draw(tab.parts, tab.name, drawn)
                _in_browser(drawn[f"tab-{tab.name}"].select, f"seqdemo.show({tab.name!r})")
        gr.HTML(render("page.server_footer"), apply_default_css=False)
        names = [
            (key, {"enabled": "interactive"} | PROPERTY_NAMES.get(type(component), {}))
            for key, component in drawn.items()
        ]
        _in_browser(header.change, f"gradioHost.updates({json.dumps(names)})", list(drawn.values()))
        _in_browser(blocks.load, "gradioHost.start()")
        for job in limits.WORKERS:
            _add_queue(page, job)
        add_endpoints(page.models, page.outline.tabs)
    return blocks.queue(max_size=limits.QUEUE_SIZE, api_open=False)


def head(page: Page) -> str:
    """Not `css=`: Gradio splits its selectors at every comma, which breaks :is() and :has()."""
    style, script = (
        static_text(kind) + (STATIC / f"host.{kind}").read_text(encoding="utf-8")
        for kind in ("css", "js")
    )
    return f"<style>{style}</style><script>{script}seqdemo.load({page.description()})</script>"


def _draw(parts: Sequence[c.Part], tab: str, drawn: dict[str, Any]) -> None:
    for part in parts:
        match part:
            case c.Row():
                with gr.Row(elem_classes=part.style):
                    _draw(part.parts, tab, drawn)
            case c.Column():
                with gr.Column(scale=part.width, min_width=300, elem_classes=part.style):
                    _draw(part.parts, tab, drawn)
            case c.Fold():
                key = f"{tab}-{part.name}"
                with gr.Accordion(
                    part.label, open=part.value, elem_id=key, elem_classes="fold"
                ) as fold:
                    _draw(part.parts, tab, drawn)
                _in_browser(fold.expand, f"seqdemo.set({tab!r}, {{{part.name}: true}})")
                _in_browser(fold.collapse, f"seqdemo.set({tab!r}, {{{part.name}: false}})")
                drawn[key] = fold
            case c.View() | c.Upload() | c.Download():
                gr.HTML(
                    f'<div data-slot="{tab}-{part.name}"></div>',
                    js_on_load="seqdemo.fill(element.querySelector('[data-slot]'))",
                    apply_default_css=False,
                    elem_id=f"slot-{tab}-{part.name}",
                    elem_classes="slot",
                )
            case c.Stored():
                pass
            case c.Control():
                drawn[f"{tab}-{part.name}"] = _component(part, f"{tab}-{part.name}")


def _component(control: c.Control, elem_id: str) -> Any:
    common: dict[str, Any] = {"elem_id": elem_id, "interactive": control.enabled, "min_width": 90}
    if isinstance(control, c.Button):
        return gr.Button(
            control.label, variant="primary" if control.primary else "secondary", **common
        )
    common |= {"label": control.label, "value": control.value}
    match control:
        case c.Text(lines=lines, max_lines=most, placeholder=placeholder):
            return gr.Textbox(
                lines=lines, max_lines=most, placeholder=placeholder, autoscroll=False, **common
            )
        case c.Slider():
            return gr.Slider(control.low, control.high, step=control.step, buttons=[], **common)
        case c.Number():
            return gr.Number(**common)
        case c.Checkbox():
            return gr.Checkbox(**common)
        case c.Choices():
            common["value"] = list(control.value)
            return gr.CheckboxGroup(control.choices, **common)
        case c.Choice():
            return gr.Radio(control.choices, **common)
    raise TypeError(control)


def _in_browser(event: Any, expression: str, outputs: Sequence[Any] = ()) -> None:
    event(
        None,
        outputs=list(outputs),
        js=f"() => {expression}",
        trigger_mode="multiple",
        show_progress="hidden",
        api_visibility="private",
    )


def _add_queue(page: Page, job: str) -> None:
    """The endpoint through which host.js runs one kind of handler."""

    def respond(request: str) -> Iterator[str]:
        yield from page.respond(request, job)
        yield ""  # Gradio sends the last output twice

    gr.api(
        respond,
        api_name=f"page_{job}",
        api_visibility="undocumented",
        concurrency_id=job,
        concurrency_limit=limits.WORKERS[job],
    )
