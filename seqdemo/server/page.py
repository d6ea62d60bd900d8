"""The page as a whole: its header, its tabs and its API."""

from typing import Any

import gradio as gr

from seqdemo.server import addition_tab, spacing_tab, text_tab, train_tab
from seqdemo.server.api import add_endpoints
from seqdemo.server.parts import view
from seqdemo.views import limits
from seqdemo.views.i18n import label
from seqdemo.views.models import Models
from seqdemo.views.render import render


class Page(gr.Blocks):
    async def preprocess_data(
        self, block_fn: Any, inputs: list[Any], *rest: Any, **more: Any
    ) -> Any:
        """Gradio's clients fill in the arguments that a call leaves out. Plain HTTP needs us to."""
        defaults = [getattr(component, "value", None) for component in block_fn.inputs]
        return await super().preprocess_data(
            block_fn, inputs + defaults[len(inputs) :], *rest, **more
        )


def build_page(models: Models, *, with_training: bool) -> gr.Blocks:
    with Page(
        title="seqdemo", analytics_enabled=False, delete_cache=(30, limits.KEEP_FILES_SECONDS)
    ) as page:
        view("header", render("page.header"))
        with gr.Tab(label("Addition")):
            addition_tab.build(models.adders, page.load)
        with gr.Tab(label("Text")) as tab:
            text_tab.build(models.writers, _first_opened(tab))
        with gr.Tab(label("Spacing")) as tab:
            spacing_tab.build(models.spacers, _first_opened(tab))
        if with_training:
            with gr.Tab(label("Train")):
                train_tab.build()
        add_endpoints(models)
    return page.queue(max_size=limits.QUEUE_SIZE, api_open=False)


def _first_opened(tab: gr.Tab) -> Any:
    """A trigger for a tab's worked example. Coming back to the tab must not replace a result."""
    seen = gr.State(False)
    tab.select(lambda: True, outputs=seen, api_visibility="private", show_progress="hidden")
    return seen.change
