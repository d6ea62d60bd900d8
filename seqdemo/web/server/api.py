"""/add, /generate and /space. Each returns the plain text that the command prints."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import gradio as gr

from seqdemo.errors import SeqdemoError
from seqdemo.models.spacing.tags import DEFAULT_THRESHOLD
from seqdemo.models.text.writer import DEFAULT_LENGTH, DEFAULT_SAMPLING
from seqdemo.proofreader.deciding.words import WordList
from seqdemo.web import limits
from seqdemo.web.views.models import Models


@contextmanager
def _as_gradio_error() -> Iterator[None]:
    try:
        yield
    except SeqdemoError as error:
        raise gr.Error(str(error), print_exception=False) from None


def add_endpoints(models: Models, tabs: Sequence[str]) -> None:
    """Those of the tabs that the page has."""

    def add(question: str, model: str | None = None) -> str:
        """The network's answer to a sum such as 123+456."""
        with _as_gradio_error():
            return models.adders.get(model).add(limits.check_text(question, limits.MAX_TEXT)).text

    def generate(
        prompt: str = "",
        length: int = DEFAULT_LENGTH,
        temperature: float = DEFAULT_SAMPLING.temperature,
        top_k: int = DEFAULT_SAMPLING.top_k,
        top_p: float = DEFAULT_SAMPLING.top_p,
        seed: int | None = None,
        repetition_penalty: float = DEFAULT_SAMPLING.repetition_penalty,
        model: str | None = None,
    ) -> Iterator[str]:
        """The prompt and its continuation, streamed. The last output is the whole text."""
        with _as_gradio_error():
            text = limits.check_text(prompt, limits.MAX_PROMPT)
            writer = models.writers.get(model)
            sampling = limits.sampling(temperature, top_k, top_p, repetition_penalty)
            draft = writer.begin(text, limits.check_length(length), sampling, seed)
            for burst in models.scribe.write(writer, draft):
                text += "".join(token.text for token in burst)
                yield text

    def space(
        text: str,
        keep_spaces: bool = False,
        words: str = "",
        threshold: float = DEFAULT_THRESHOLD,
        model: str | None = None,
        ignore: list[str] | None = None,
        min_confidence: float | None = None,
        reset_spaces: bool = False,
    ) -> str:
        """Korean text with its spaces corrected. `words` has one entry a line.

        Gaps of the kinds in `ignore` stay as typed, as do changes below `min_confidence`.
        With `reset_spaces`, the typed spaces between words count for nothing.
        """
        with _as_gradio_error():
            spacer = models.spacers.get(model)
            return spacer.space(
                limits.check_text(text, limits.MAX_TEXT),
                keep_spaces=limits.check_flag("keep_spaces", keep_spaces),
                words=WordList(limits.check_text(words, limits.MAX_TEXT)),
                threshold=threshold,
                ignore=ignore or (),
                min_confidence=min_confidence,
                reset_spaces=limits.check_flag("reset_spaces", reset_spaces),
            ).text

    endpoints = [
        ("addition", add, "quick"),
        ("text", generate, "write"),
        ("spacing", space, "space"),
    ]
    for tab, function, job in endpoints:
        if tab in tabs:
            gr.api(function, concurrency_id=job, concurrency_limit=limits.WORKERS[job])
