"""A gap's way through the spacer's network, past the judge, and into the result."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.fast.threads import one_thread
from seqdemo.models.flow import Flow, Stage, Track, token_stage
from seqdemo.models.judge.network import read_gap, space_logits
from seqdemo.models.layers import sigmoid
from seqdemo.models.recorder import Recorder
from seqdemo.models.spacing.features import Features, gram_keys
from seqdemo.models.spacing.network import embed, forward
from seqdemo.models.spacing.tagger import STRIDE, Tagger, Windows, pad_lines
from seqdemo.models.spacing.tags import to_text
from seqdemo.proofreader.deciding.decisions import Options, Round, decide
from seqdemo.proofreader.explaining.results import Spaced
from seqdemo.proofreader.explaining.verdicts import Verdict
from seqdemo.proofreader.explaining.weighing import judged_chances, weigh
from seqdemo.proofreader.gaps.layout import Layout
from seqdemo.proofreader.gaps.rules import Rules
from seqdemo.proofreader.gaps.table import RULE

AROUND = 2  # windows on each side that are decided again, so that a long line costs no more
SPACE = Phrase("a space follows")
LOGITS = (SPACE, Phrase("if none came before"), Phrase("if a space came before"))


@one_thread()
def follow_gap(tagger: Tagger, spaced: Spaced, index: int, options: Options, why: Verdict) -> Flow:
    """The window of the text in which the network read the gap after character `index`."""
    start, text = _nearby(spaced, index)
    layout = Layout(text)
    at = min(index - start, len(layout) - 1)  # loose combining marks can upset the count
    shown, stages = _through_network(tagger, layout, at)
    gaps = spaced.gaps[start:][shown]

    if tagger.settings.is_korean:
        rounds: list[Round] = []
        decide(text, tagger, options, rounds)
        weighing = weigh(rounds, at, options.threshold, why.mark)
        # A rule can depend on other lines, which weren't decided again.
        is_held = gaps["decided_by"] == RULE
        chances = np.where(is_held, np.nan, judged_chances(rounds)[shown])[:, None]
        texts = ["–" if np.isnan(chance) else _in_percent(chance) for [chance] in chances]
        judge = Stage("judge", "judge", np.nan_to_num(chances), [space_logits, read_gap])
        stages.append(replace(judge, texts=texts, finding=weighing))
    tags = ["·+×␣"[sign] for sign in gaps["space"] + 2 * gaps["typed"]]
    result = Stage("result", "result", gaps["space"][:, None] * 1.0, [decide, Rules.__init__])
    stages.append(replace(result, texts=tags, finding=why))

    summary = Phrase(
        "The network reads the text without its spaces, and says for each character whether a "
        "space follows. Rules keep it out of URLs and numbers."
    )
    rounded = Phrase(
        "The layers are drawn in full precision. The logits, like the result, come from a quicker "
        "8-bit copy of them."
    )
    is_rounded = not tagger.full_precision and tagger.quantized is not None
    first, note = start + shown.start, Phrase("A column decides the gap after its character.")
    track = Track(Phrase("The text"), stages, start + at, first, range(len(spaced)), note)
    return Flow(summary, [track], "spacing", [rounded] if is_rounded else [])


def _nearby(spaced: Spaced, index: int) -> tuple[int, str]:
    """The gap's line, or whole windows of a long one, and the number of its first character."""
    ends_line, positions = spaced.gaps["ends_line"], spaced.gaps["position"]
    line_start = 1 + int(np.flatnonzero(ends_line[:index]).max(initial=-1))
    start = line_start + max(0, (index - line_start) // STRIDE - AROUND) * STRIDE
    ahead = ends_line[index:][: (AROUND + 1) * STRIDE]
    last = index + (int(ahead.argmax()) if ahead.any() else len(ahead) - 1)
    return start, spaced.source[positions[start - 1] if start else 0 : positions[last]]


def _through_network(tagger: Tagger, layout: Layout, at: int) -> tuple[slice, list[Stage]]:
    """The characters that are decided together with number `at`, and their stages."""
    # In other languages the network reads combining marks too. A character's last one is drawn.
    is_korean = tagger.settings.is_korean
    codes, bounds = (
        (layout.codes, np.arange(len(layout) + 1)) if is_korean else layout.spelled_out()
    )
    padded, places, lines = pad_lines(codes, bounds[layout.lines])
    places = places[bounds[1:] - 1]
    windows = Windows.cut(lines)
    nth = np.searchsorted(windows.decide_to, places[at], side="right")
    decide_from, decide_to, read_from, width = (int(column[nth]) for column in windows)
    ids = tagger.features.ids(padded)[read_from : read_from + width]
    embedded, recorder = embed(ids[None], tagger.weights), Recorder(tagger.weights)
    forward(embedded, tagger.weights, tagger.settings, recorder)

    shown = slice(*np.searchsorted(places, [decide_from, decide_to]).tolist())
    decided = places[shown] - read_from
    *middle, logits = (stage.at(decided) for stage in recorder.stages)
    # An older tutorial's network was saved with tables of pairs and triples that hold only zeros.
    tables = [tagger.weights[name][0] for name in tagger.settings.widths]
    tables = [table for table in tables if table[:2].any()]
    characters = [to_text(codes[start:end]) for start, end in pairwise(bounds)][shown]
    tokens = token_stage("tokens", characters, ids[decided, : len(tables)], Features.ids, gram_keys)
    parameters = sum(table.size for table in tables)
    embedding = Stage("embedding", "embedding", embedded[0, decided], [embed], (), parameters)
    if len(tables) > 1:
        three_ids = Phrase(
            "Each character has three ids: its own, that of its pair with the next character, and "
            "that of the triple around it. Id 0 stands for unknown."
        )
        three_rows = Phrase("The rows for the character, its pair and its triple are joined.")
        tokens, embedding = replace(tokens, remark=three_ids), replace(embedding, remark=three_rows)
    first_counts = Phrase(
        "The first is the answer. The other two are the answer if the gap before is known."
    )
    answered = tagger.run(ids[None])[0, decided]  # in 8 bits, if the result was
    chances = sigmoid(answered[:, :1])
    texts = [_in_percent(chance) for [chance] in chances]
    return shown, [
        tokens,
        embedding,
        *middle,
        replace(logits, kind="logits", values=answered, labels=LOGITS, remark=first_counts),
        Stage("probability", "sigmoid", chances, [sigmoid], labels=[SPACE], texts=texts),
    ]


def _in_percent(chance: float) -> str:
    """In two digits, to fit a narrow column."""
    return str(min(99, round(100 * chance)))
