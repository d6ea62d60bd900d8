"""The Spacing tab's review.

`proofread` spaces the text or the file, keeps the review on the visitor's desk, and draws it all.
The other handlers redraw a part from the desk. The choices and the open pages live in the browser.
"""

import json
import secrets
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from markupsafe import Markup

from seqdemo.errors import InputError
from seqdemo.languages import label
from seqdemo.proofreader import documents
from seqdemo.proofreader.deciding.decisions import Options
from seqdemo.proofreader.deciding.words import WordList, entries_in
from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.documents.tables import ENDS_TABLE
from seqdemo.proofreader.explaining.results import DOUBTFUL, Spaced
from seqdemo.proofreader.gaps.kinds import KINDS
from seqdemo.proofreader.spacer import STEP, Spacer
from seqdemo.web.views import proposals, uploads
from seqdemo.web.views.choices import Sheet
from seqdemo.web.views.controls import (
    Change,
    File,
    Updates,
)
from seqdemo.web.views.desks import Desk
from seqdemo.web.views.models import Models
from seqdemo.web.views.render import render, t
from seqdemo.web.views.review import Review
from seqdemo.web.views.visitors import Visitor

# Characters between two reports of progress, at which a visitor can also drop the job.
PROGRESS_STEP = STEP // 10 if sys.platform == "emscripten" else STEP

KIND_NAMES = {name: name for name in KINDS} | {
    "particle": label("Particle"),
    "ending": label("Verb ending"),
    "suffix": label("Suffix or prefix"),
    "one-word": label("One word"),
    "punctuation": label("Punctuation"),
    "dependent-noun": label("Dependent noun"),
    "unit": label("Counting unit"),
    "negation": label("Negation"),
    "name": label("Name and title"),
    "auxiliary": label("Auxiliary verb"),
    "word": label("Separate words"),
    "compound": label("Compound noun"),
    "symbol": label("Symbol"),
}


def proofread(
    *,
    models: Models,
    visitor: Visitor,
    event: Any,
    model: str,
    text: str,
    testing: Any,
    upload: File | None,
    columns: list[str],
    track: bool,
    language: Any,
    keep: bool,
    reset: bool,
    unwrap: bool,
    threshold: Any,
    confidence: Any,
    words: str,
    ignore: list[str],
    choices: Any,
    chosen: Any,
    list_place: Any,
    tile_place: Any,
) -> Iterator[Updates]:
    spacer = models.spacers.get(model)
    testing = not upload and (event == "test" or testing is True)
    entries = entries_in(words)
    if testing:  # of the model alone, on the text as it is
        options, unwrap = Options.checked(False, None, threshold, (), reset_spaces=True), False
    else:
        least = confidence or None
        options = Options.checked(keep, WordList(entries), threshold, ignore, least, reset)
    format = documents.format_of(upload.name) if upload else "text"
    offers = "track" if format == "docx" else ""  # the control that applies to this file
    updates: dict[str, Any] = {"result": "", "download": None, "changes": "", "tiles": ""}
    updates |= {"ticket": None, "testing": testing}
    ticks: dict[str, Any] = {}

    def status(view: str, *arguments: Any) -> dict[str, Any]:
        html = Markup(render(view, *arguments))
        return ticks | {"status": render("spacing.status", offers, html)}

    found = (uploads.columns_of(upload) if upload and spacer.is_korean else None) or []
    columns = [name for name in found if name in columns]  # an earlier file's may still be ticked
    if found:
        offers = "columns"
        ticks["columns"] = Change(value=columns, choices=[(name, name) for name in found])
        if not columns:
            yield updates | status("spacing.no_columns")
            return
    left_alone, asked = [], text
    try:
        text, document = _source(spacer, text, upload, columns, unwrap and format == "text")
        if testing:
            trial = spacer.test(text, **vars(options))
            review = Review(spacer, trial.result, options, trial=trial)
        else:
            pieces, done = [], 0
            if len(text) > PROGRESS_STEP:
                yield status("spacing.progress", 0)
            for piece in spacer.stream(text, step=PROGRESS_STEP, **vars(options)):
                pieces.append(piece)
                if (done := done + len(piece.source)) < len(text):
                    yield status("spacing.progress", done / len(text))
            spaced = Spaced.join(pieces)
            # Asked before the review, which takes the edits that can't be made out of `spaced`.
            left_alone = document.left_alone(spaced.edits) if document else []
            review = Review(spacer, spaced, options, document=document, entries=entries)
        own = review.own(chosen)  # as a link brings them, say
        sheet = review.sheet.with_chosen(own) if own else review.sheet.with_choices(choices)
        updates |= _outcome(review, sheet, track, language) | _changes(review, list_place)
        updates |= _tiles(review, sheet, tile_place)
    except InputError as error:
        if upload is None:
            raise
        # Shown here, so that the columns stay: fewer may fit the limit.
        yield updates | status("page.error", t(error.template, **error.values))
        return
    updates["ticket"] = visitor.own(Desk).keep(review)
    handed = _for_the_browser(review, sheet, asked if unwrap and not upload else None)
    unsure = [] if testing else sheet.unsure_among(review.places[review.by_default])
    table_ends = [one for one in left_alone if one.reason == ENDS_TABLE]
    referred_to = [one for one in left_alone if one.reason != ENDS_TABLE]
    not_unwrapped = unwrap and format != "text"
    notices = unsure, not_unwrapped, table_ends, referred_to
    yield updates | status("spacing.notices", review, handed, *notices)


def _for_the_browser(review: Review, sheet: Sheet, unwrapped: str | None) -> str:
    """spacing.js adds the next choices to this sheet, and tells when the text is edited."""
    handed = {
        "sheet": sheet.as_json(),
        "fingerprint": review.fingerprint,
        "unwrapped": unwrapped,
        # These have an item for each proposal.
        "places": review.places.tolist(),
        "likeness": review.likeness.tolist(),
        "doubtful": review.is_doubtful.astype(int).tolist(),
    }
    return json.dumps(handed, ensure_ascii=False, separators=(",", ":"))


def _source(
    spacer: Spacer, text: str, upload: File | None, columns: list[str], unwrap: bool
) -> tuple[str, Document | None]:
    """The text to space, and the document that it is from."""
    if upload is None:
        if not text.strip():
            raise InputError("Type some text first.")
        return spacer.unwrap(text) if unwrap else text, None
    document = uploads.read_document(spacer, upload, columns, unwrap)
    return document.text, document


def show_outcome(
    visitor: Visitor, ticket: Any, chosen: Any, track: bool, language: Any, pick: Any
) -> Updates:
    """The one `pick` in the result is a document's Copy button."""
    if not (review := visitor.own(Desk).find(ticket)):
        return start_over()
    sheet = review.sheet.with_chosen(review.own(chosen))
    return _outcome(review, sheet, track, language, is_copying=pick is not None)


def show_changes(visitor: Visitor, ticket: Any, list_place: Any) -> Updates:
    review = visitor.own(Desk).find(ticket)
    return _changes(review, list_place) if review else start_over()


def show_tiles(visitor: Visitor, ticket: Any, chosen: Any, tile_place: Any) -> Updates:
    if not (review := visitor.own(Desk).find(ticket)):
        return start_over()
    return _tiles(review, review.sheet.with_chosen(review.own(chosen)), tile_place)


def start_over() -> Updates:
    """The browser still has all that `proofread` needs."""
    return {"lost": secrets.token_hex(4)}


def _outcome(
    review: Review, sheet: Sheet, track: bool, language: Any, is_copying: bool = False
) -> dict[str, Any]:
    outcome = review.outcome(sheet, comments=str(language) if track else None)
    download = None if review.is_test else outcome.file
    whole = refusal = None
    try:
        whole = review.plain_text(sheet) if is_copying else None
    except InputError as error:  # the download must stay
        refusal = t(error.template, **error.values)
    return {
        "result": render("spacing.result", review, outcome, whole, refusal),
        "download": download,
    }


def _changes(review: Review, stored: Any) -> dict[str, Any]:
    sent = review.own(stored)
    only_doubtful = sent.get("doubtful") is True and bool(review.is_doubtful.any())
    at, opened, asked = (_index(review, sent.get(name)) for name in ("at", "open", "why"))
    place = {"doubtful": only_doubtful, "flat": sent.get("flat") is True, "at": at, "open": opened}
    listed = np.flatnonzero(review.is_doubtful | (not only_doubtful))
    has_groups = proposals.has_groups(review, listed)
    page = rows = None
    if has_groups and not place["flat"]:
        rows = proposals.grouped(review, listed, opened, at or 0)
    else:
        page = proposals.page_of(review, listed, at or 0)
    why = {} if asked is None else {asked: review.verdict(asked)}
    shown = rows, page, has_groups
    return {"changes": render("spacing.changes", review, *shown, place, why, KIND_NAMES)}


def _tiles(review: Review, sheet: Sheet, stored: Any) -> dict[str, Any]:
    place = review.own(stored)
    asked = _index(review, place.get("why"))
    page = review.tiles(_index(review, place.get("why", place.get("at"))) or 0, sheet)
    why = None if asked is None else review.verdict(asked)
    return {"tiles": render("spacing.tiles", review, page, asked, why, KIND_NAMES, DOUBTFUL)}


def _index(review: Review, sent: Any) -> int | None:
    return sent if type(sent) is int and 0 <= sent < len(review.spaced) else None
