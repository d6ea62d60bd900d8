"""The Spacing tab: its controls, and the word list. proofreading.py has the review."""

from typing import Any

from seqdemo.languages import label
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.tags import DEFAULT_THRESHOLD
from seqdemo.proofreader.deciding.words import entries_in
from seqdemo.proofreader.gaps.kinds import KINDS
from seqdemo.store.folder import ModelFolder
from seqdemo.web import limits
from seqdemo.web.views import uploads
from seqdemo.web.views.controls import (
    Action,
    Button,
    Checkbox,
    Choices,
    Download,
    File,
    Fold,
    Slider,
    Stored,
    Tab,
    Text,
    Updates,
    Upload,
    View,
)
from seqdemo.web.views.models import Models
from seqdemo.web.views.render import render, t
from seqdemo.web.views.tabs import about, drawing
from seqdemo.web.views.tabs.parts import cards, examples, model_picker, note
from seqdemo.web.views.tabs.proofreading import (
    KIND_NAMES,
    proofread,
    show_changes,
    show_outcome,
    show_tiles,
)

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


def examples_for(folder: ModelFolder) -> list[str]:
    """In the model's language. For any but Korean, they are lines that it was measured on."""
    settings = folder.settings(SpacingSettings)
    if settings.is_korean:
        return EXAMPLES
    held_out = [one.line for point in folder.history().curve[-1:] for one in point.tagged]
    known = ["tobeornottobe"] if settings.language == "en" else []
    return known + [line.replace(" ", "") for line in held_out[:2]]


def tab(models: Models) -> Tab:
    folders = models.spacers.singles.values()
    korean = [folder.settings(SpacingSettings).is_korean for folder in folders]
    texts = list(dict.fromkeys(text for folder in folders for text in examples_for(folder)))
    first = texts[0] if texts else ""
    paste = (
        t("Paste Korean text or bring a file.") if all(korean) else t("Paste text or bring a file.")
    )
    intro = paste + " " + t("Only spaces change, and you can accept or reject each change.")
    formats = t(
        "Text, Word, HWPX, Excel, CSV, JSON, Markdown, MDX, notebooks, PO, HTML or subtitles. "
        "Up to {size} MB ({unpacked} MB unpacked) and {length:,} characters.",
        size=limits.MAX_UPLOAD_MB,
        unpacked=limits.MAX_UNPACKED_MB,
        length=limits.MAX_TEXT,
    )
    if not all(korean):
        formats += " " + t("Excel, CSV, JSON and PO need a Korean model.")
    options = [
        Checkbox("keep", label("Keep my spaces, and only add more")),
        Checkbox("reset", label("Ignore my spaces, as for OCR or speech")),
        Checkbox("unwrap", label("Join the broken lines of a PDF or OCR")),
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
            visible=any(korean),
        ),
    ]
    lab = [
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
        note(
            "about_test",
            t("Paste correct text, and see how many of its spaces the model puts back."),
        ),
        Button("test", label("Test the model")),
    ]
    # spacing.css shows the text or the file's own controls, whichever apply.
    controls = [
        Text(
            "text",
            label("Korean text") if all(korean) else label("Text to space"),
            first,
            lines=4,
            max_lines=16,
        ),
        Button("fix", label("Fix the spaces"), primary=True),
        examples("text", texts),
        Upload("upload", label("A whole file")),
        note("formats", formats),
        Choices(
            "columns", label("Columns to proofread"), linked=False, cleared=True, translated=False
        ),
        Checkbox("track", label("As tracked changes, with the reasons in comments")),
        model_picker(models.spacers),
        Fold("options", label("Options and your own words"), parts=options),
        Fold("lab", label("Tune and measure the model"), parts=lab),
    ]
    state = [
        Stored("testing", value=False),  # a note on the request: it was for a test
        Stored("language", value="en", linked=False),
        Stored("ticket", linked=False),
        Stored("lost", linked=False),  # changes when the desk no longer has the review
        Stored("choices", linked=False),  # see choices.py
        Stored("term", linked=False),  # the latest click: [a spelling, whether it is wanted]
        # These three are {a text's fingerprint: {…}}.
        Stored("chosen"),
        Stored("list_place"),
        Stored("tile_place"),
    ]
    character = Text("character", label("Character"), "가" if korean[0] else first[:1], limit=100)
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
            live=[*SETTINGS, "language", "choices", "chosen", "list_place", "tile_place"],
            replay_on=[*SETTINGS, "lost"],
            shows=["status", "result", "download", "changes", "tiles"],
            at_start=True,
            job="space",
        ),
        Action(
            handler=show_outcome,
            on=["chosen", "result"],
            shows=["result", "download"],
            job="space",
        ),
        Action(handler=show_changes, on=["list_place"], shows=["changes"]),
        Action(handler=show_tiles, on=["tile_place", "chosen"], shows=["tiles"]),
        Action(handler=choose_term, on=["term"]),
        # Once the list is edited, the count of added entries goes.
        Action(handler=add_words, on=["words_file", "words"], shows=["words_added"], at_start=True),
        Action(
            handler=show_neighbours, on=["character", "model"], shows=["neighbours"], at_start=True
        ),
        drawing.of_spacing(),
        about.action(models.spacers),
    ]
    return Tab("spacing", label("Spacing"), parts, actions)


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
