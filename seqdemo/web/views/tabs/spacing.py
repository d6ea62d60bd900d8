"""The Spacing tab.

`proofread` spaces the text or the file, keeps the review on the visitor's desk, and draws it all.
The other handlers redraw a part from the desk. The choices and the open pages live in the browser.
"""

import json
import secrets
import sys
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from seqdemo.errors import InputError
from seqdemo.languages import label
from seqdemo.models.spacing.tags import DEFAULT_THRESHOLD
from seqdemo.proofreader import documents
from seqdemo.proofreader.deciding.decisions import Options
from seqdemo.proofreader.deciding.words import WordList, entries_in
from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.documents.tables import ENDS_TABLE
from seqdemo.proofreader.explaining.results import DOUBTFUL, Spaced
from seqdemo.proofreader.gaps.kinds import KINDS
from seqdemo.proofreader.spacer import STEP, Spacer
from seqdemo.web import limits
from seqdemo.web.views import uploads
from seqdemo.web.views.choices import Sheet
from seqdemo.web.views.controls import (
    Action,
    Button,
    Change,
    Checkbox,
    Choices,
    Download,
    File,
    Fold,
    Row,
    Slider,
    Stored,
    Tab,
    Text,
    Updates,
    Upload,
    View,
)
from seqdemo.web.views.desks import Desk
from seqdemo.web.views.models import Models
from seqdemo.web.views.render import render, t
from seqdemo.web.views.review import Review
from seqdemo.web.views.tabs import about
from seqdemo.web.views.tabs.parts import cards, examples, model_picker, note
from seqdemo.web.views.visitors import Visitor

# Characters between two reports of progress, at which a visitor can also drop the job.
PROGRESS_STEP = STEP // 10 if sys.platform == "emscripten" else STEP

# The text waits to be asked for. These apply at once, to the text that was.
SETTINGS = [
    *("model", "columns", "track"),
    *("keep", "reset", "unwrap", "threshold", "confidence", "words", "ignore"),
]

# Written for this page; none is in the training text.
EXAMPLES = [
    "저는 서울에 사는 대학생 입니다. 지난 주말에는 친구와 영화를 보러갔습니다. "
    "표가 없어서 한 시간을 기다릴 수 밖에 없었지만 영화는 아주 좋았습니다. "
    "다음에는 가족과 함께 가고싶습니다. 읽어 주셔서 감사 합니다.",
    "이것을띄어쓰기하면어떻게될까요",
    "내일 비가온대서 우 산을 챙겼는데 괜찮겠지?",
    "자세한내용은https://example.com/a?b=1에서확인하세요",
    "신제품iPhone15는1,250,000원에팔린다고해요",
]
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


def tab(models: Models) -> Tab:
    intro = t(
        "Paste Korean text or bring a file. Only spaces change, and you can accept or reject each "
        "change. Or paste correct text, and test the model on it."
    )
    formats = t(
        "Text, Word, HWPX, Excel, CSV, JSON, Markdown, MDX, notebooks, PO, HTML or subtitles. "
        "Up to {size} MB ({unpacked} MB unpacked) and {length:,} characters.",
        size=limits.MAX_UPLOAD_MB,
        unpacked=limits.MAX_UNPACKED_MB,
        length=limits.MAX_TEXT,
    )
    options = [
        Checkbox("keep", label("Keep my spaces, and only add more")),
        Checkbox("reset", label("Ignore my spaces, as for OCR or speech")),
        Checkbox("unwrap", label("Join the broken lines of a PDF or OCR")),
        Slider(
            "threshold",
            label("Threshold (higher gives fewer spaces)"),
            DEFAULT_THRESHOLD,
            low=0.05,
            high=0.95,
            step=0.05,
        ),
        Slider(
            "confidence",
            label("Least confidence of a change (0 is automatic)"),
            0,
            low=0,
            high=0.95,
            step=0.05,
        ),
        Text(
            "words",
            label("Names and terms, spaced as you want them, with commas or one a line"),
            lines=2,
            max_lines=6,
        ),
        Upload("words_file", label("Add more from a file")),
        View("words_added"),
        Choices(
            "ignore",
            label("Kinds of gap to leave as they are"),
            choices=[(KIND_NAMES[name], name) for name in KINDS],
        ),
    ]
    # spacing.css shows the text or the file's own controls, whichever apply.
    controls = [
        Text("text", label("Korean text"), EXAMPLES[0], lines=4, max_lines=10),
        Row(
            [
                Button("fix", label("Fix the spaces"), primary=True),
                Button("test", label("Test the model")),
            ]
        ),
        examples("text", EXAMPLES),
        Upload("upload", label("A whole file")),
        note("formats", formats),
        Choices(
            "columns", label("Columns to proofread"), linked=False, cleared=True, translated=False
        ),
        Checkbox("track", label("As tracked changes, with the reasons in comments")),
        model_picker(models.spacers),
        Fold("options", label("Options and your own words"), parts=options),
    ]
    state = [
        Stored("testing", value=False),  # a note on the request: it was for a test
        Stored("language", value="en", linked=False),
        Stored("ticket", linked=False),
        Stored("lost", linked=False),  # changes when the desk no longer has the review
        Stored("choices", linked=False),  # see choices.py
        Stored("term", linked=False),  # the latest click: [a spelling, whether it is wanted]
        # These two are {a text's fingerprint: {…}}.
        Stored("list_place"),
        Stored("tile_place"),
    ]
    character = Text("character", label("Character"), "가", limit=100)
    parts = [
        note("intro", intro, "intro"),
        cards(controls, [View("status"), View("result"), Download("download"), View("changes")]),
        Fold("characters", label("Character by character"), parts=[View("tiles")]),
        Fold("embedding", label("A character's neighbours"), parts=[character, View("neighbours")]),
        about.FOLD,
        *state,
    ]
    actions = [
        Action(
            handler=proofread,
            on=["fix", "test", "text.enter", "text.example", "upload"],
            kept=True,
            notes=["testing"],
            live=[*SETTINGS, "language", "choices", "list_place", "tile_place"],
            replay_on=[*SETTINGS, "lost"],
            shows=["status", "result", "download", "changes", "tiles"],
            at_start=True,
            job="space",
        ),
        Action(
            handler=show_outcome,
            on=["choices", "result"],
            shows=["result", "download"],
            job="space",
        ),
        Action(handler=show_changes, on=["list_place"], shows=["changes"]),
        Action(handler=show_tiles, on=["tile_place", "choices"], shows=["tiles"]),
        Action(handler=choose_term, on=["term"]),
        # Once the list is edited, the count of added entries goes.
        Action(handler=add_words, on=["words_file", "words"], shows=["words_added"], at_start=True),
        Action(
            handler=show_neighbours, on=["character", "model"], shows=["neighbours"], at_start=True
        ),
        about.action(models.spacers),
    ]
    return Tab("spacing", label("Spacing"), parts, actions)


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
    list_place: Any,
    tile_place: Any,
) -> Iterator[Updates]:
    spacer = models.spacers.get(model)
    entries = entries_in(words)
    options = Options.checked(keep, WordList(entries), threshold, ignore, confidence or None, reset)
    format = documents.format_of(upload.name) if upload else "text"
    offers = "track" if format == "docx" else ""  # the control that applies to this file
    updates: dict[str, Any] = {"result": "", "download": None, "changes": "", "tiles": ""}
    ticks: dict[str, Any] = {}

    def status(view: str, *arguments: Any) -> dict[str, Any]:
        html = Markup(render(view, *arguments))
        return ticks | {"status": render("spacing.status", offers, html)}

    found = (uploads.columns_of(upload) if upload else None) or []
    columns = [name for name in found if name in columns]  # an earlier file's may still be ticked
    if found:
        offers = "columns"
        ticks["columns"] = Change(value=columns, choices=[(name, name) for name in found])
        if not columns:
            yield updates | status("spacing.no_columns")
            return
    left_alone, asked = [], text
    updates["testing"] = testing = not upload and (event == "test" or testing is True)
    try:
        text, document = _source(spacer, text, upload, columns, unwrap and format == "text")
        if testing:
            trial = spacer.test(text, **vars(options))
            review = Review(spacer, trial.result, options, f1=trial.f1)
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
        sheet = review.sheet.with_choices(choices)
        updates |= _outcome(review, sheet, track, language) | _changes(review, list_place)
        updates |= _tiles(review, sheet, tile_place)
    except InputError as error:  # shown here, so that the columns stay: fewer may fit the limit
        yield updates | status("page.error", t(error.template, **error.values))
        return
    updates["ticket"] = visitor.own(Desk).keep(review)
    # spacing.js adds the visitor's next choices to this sheet, and tells when the text is edited.
    handed = {"sheet": sheet.as_json(), "offered": review.places.tolist()}
    handed |= {"unwrapped": asked} if unwrap and not upload else {}
    as_json = json.dumps(handed, ensure_ascii=False, separators=(",", ":"))
    table_ends = [one for one in left_alone if one.reason == ENDS_TABLE]
    referred_to = [one for one in left_alone if one.reason != ENDS_TABLE]
    not_unwrapped = unwrap and format != "text"
    yield updates | status("spacing.notices", as_json, not_unwrapped, table_ends, referred_to)


def _source(
    spacer: Spacer, text: str, upload: File | None, columns: list[str], unwrap: bool
) -> tuple[str, Document | None]:
    """The text to space, and the document that it is from."""
    if upload is None:
        if not text.strip():
            raise InputError("Type some text first.")
        return spacer.unwrap(text) if unwrap else text, None
    from seqdemo.proofreader.files import unwrap_document

    document = uploads.read_document(upload, columns)
    document = unwrap_document(spacer, document) if unwrap else document
    return document.text, document


def show_outcome(
    visitor: Visitor, ticket: Any, choices: Any, track: bool, language: Any, pick: Any
) -> Updates:
    """The one `pick` in the result is a document's Copy button."""
    if not (review := visitor.own(Desk).find(ticket)):
        return _start_over()
    sheet = review.sheet.with_choices(choices)
    return _outcome(review, sheet, track, language, is_copying=pick is not None)


def show_changes(visitor: Visitor, ticket: Any, list_place: Any) -> Updates:
    review = visitor.own(Desk).find(ticket)
    return _changes(review, list_place) if review else _start_over()


def show_tiles(visitor: Visitor, ticket: Any, choices: Any, tile_place: Any) -> Updates:
    review = visitor.own(Desk).find(ticket)
    return (
        _tiles(review, review.sheet.with_choices(choices), tile_place) if review else _start_over()
    )


def _start_over() -> Updates:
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
    place = review.own(stored)
    only_doubtful = place.get("doubtful") is True and bool(review.is_doubtful.any())
    page = review.proposals(_index(review, place.get("at")) or 0, only_doubtful)
    asked = _index(review, place.get("why"))
    why = {one.index: review.verdict(one.index) for one in page.rows if one.index == asked}
    return {"changes": render("spacing.changes", review, page, only_doubtful, why, KIND_NAMES)}


def _tiles(review: Review, sheet: Sheet, stored: Any) -> dict[str, Any]:
    place = review.own(stored)
    asked = _index(review, place.get("why"))
    page = review.tiles(_index(review, place.get("why", place.get("at"))) or 0, sheet)
    why = None if asked is None else review.verdict(asked)
    return {"tiles": render("spacing.tiles", review, page, asked, why, KIND_NAMES, DOUBTFUL)}


def _index(review: Review, sent: Any) -> int | None:
    return sent if type(sent) is int and 0 <= sent < len(review.spaced) else None


def choose_term(words: str, term: Any) -> Updates:
    """The word list gets this spelling in place of the term's others, so it holds everywhere."""
    match term:
        case [str(spelling), bool(is_wanted)]:
            letters = spelling.replace(" ", "")
            entries = [one for one in entries_in(words) if one.replace(" ", "") != letters]
            entries += [spelling] if is_wanted else []
            return {"words": limits.check_text("\n".join(entries), limits.MAX_TEXT)}
    return {}


def add_words(words: str, words_file: File | None) -> Updates:
    if words_file is None:
        return {"words_added": ""}
    known = set(entries_in(words))
    new = [entry for entry in uploads.read_entries(words_file) if entry not in known]
    return {
        "words": limits.check_text(
            "\n".join(filter(None, [words.rstrip(), *new])), limits.MAX_TEXT
        ),
        "words_file": None,
        "words_added": render("spacing.words_added", len(new)),
    }


def show_neighbours(models: Models, model: str, character: str) -> Updates:
    return {
        "neighbours": render("spacing.neighbours", models.spacers.get(model).neighbours(character))
    }
