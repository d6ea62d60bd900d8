"""The words in which a tab is described: controls, layout, wiring, and what a handler returns.

The Gradio page and the static site each draw the controls in their own way. The wiring is run by
static/wiring.js in both.
"""

import base64
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from seqdemo.errors import InputError
from seqdemo.textfiles import BOM, decode
from seqdemo.web import limits


@dataclass(frozen=True)
class File:
    """An upload or a download. It travels inside a request or a reply, and is never on a disk."""

    name: str
    content: bytes

    def text(self) -> str:
        return decode(self.content, self.name)[0].removeprefix(BOM)


class Part:
    """A control, or a row or column of parts."""


@dataclass(frozen=True)
class Control(Part):
    """`name` is unique in its tab. The element's id is TAB-NAME."""

    name: str
    label: str = ""
    value: Any = None
    _: KW_ONLY
    visible: bool = True
    enabled: bool = True
    linked: bool = True  # a link to the tab carries this value, and following one replaces it
    cleared: bool = False  # though no link carries it, following one puts its first value back

    def read(self, sent: Any) -> Any:
        """What a handler gets for the value that the browser sent."""
        return sent


@dataclass(frozen=True)
class Text(Control):
    value: str = ""
    _: KW_ONLY
    lines: int = 1
    max_lines: int = 1
    placeholder: str = ""
    limit: int = limits.MAX_TEXT

    def read(self, sent: Any) -> str:
        return limits.check_text(sent, self.limit)


@dataclass(frozen=True)
class Number(Control):
    """A handler gets it unchecked, and None for an empty box. The task knows the range."""


@dataclass(frozen=True, kw_only=True)
class Slider(Number):
    """The page keeps its value from `low` to `high`, whatever is typed or linked."""

    low: float
    high: float
    step: float


@dataclass(frozen=True)
class Checkbox(Control):
    value: bool = False

    def read(self, sent: Any) -> bool:
        return limits.check_flag(self.name, sent)


@dataclass(frozen=True, kw_only=True)
class Choice(Control):
    """One of `choices`, which are (label, value) pairs. A handler can replace them."""

    choices: Sequence[tuple[str, str]] = ()
    translated: bool = True  # False where the labels are a visitor's own words

    def read(self, sent: Any) -> Any:
        return limits.check_text(sent, limits.MAX_TEXT)


@dataclass(frozen=True)
class Choices(Choice):
    """Any number of `choices`."""

    value: Sequence[str] = ()

    def read(self, sent: Any) -> list[str]:
        return [Choice.read(self, one) for one in (sent if isinstance(sent, list) else [sent])]


@dataclass(frozen=True)
class Stored(Control):
    """Any JSON value, which isn't drawn. A handler gets it unchecked."""


@dataclass(frozen=True, kw_only=True)
class Upload(Control):
    """A handler gets a File, or None."""

    linked: bool = False
    cleared: bool = True

    def read(self, sent: Any) -> File | None:
        if sent is None:
            return None
        try:
            content = base64.b64decode(sent["base64"]) if "base64" in sent else None
            name = limits.check_text(sent["name"], 1_000)
        except (KeyError, TypeError, ValueError):
            raise InputError("The file did not arrive whole. Choose it again.") from None
        if "lost" in sent:
            raise InputError("This browser could not keep {name}. Choose it again.", name=name)
        # The browser sends only the name of a file that is too large.
        if content is None or len(content) > limits.MAX_UPLOAD_BYTES:
            raise InputError(
                "{name} is larger than {size} MB.", name=name, size=limits.MAX_UPLOAD_MB
            )
        return File(name, content)


@dataclass(frozen=True, kw_only=True)
class Button(Control):
    """A handler that it stops gets True for it, in the replay of a request that was stopped."""

    primary: bool = False

    def read(self, sent: Any) -> bool:
        return sent is True


@dataclass(frozen=True, kw_only=True)
class View(Control):
    """A place for HTML. It takes no room while it is empty."""

    html: str = ""


@dataclass(frozen=True)
class Download(Control):
    """A link to the File that a handler gave. It is withdrawn as soon as that is out of date."""


@dataclass(frozen=True, kw_only=True)
class Fold(Control):
    """Its value says whether it is open."""

    value: bool = False
    parts: Sequence[Part]


@dataclass(frozen=True)
class Row(Part):
    parts: Sequence[Part]
    # "ask" keeps a box and its button on one line. "below" puts the first part last on a phone.
    style: str = ""


@dataclass(frozen=True)
class Column(Part):
    parts: Sequence[Part]
    style: str = ""  # "card" draws a frame
    width: int = 1  # its share of the row


@dataclass(frozen=True)
class Change:
    """From a handler, for more than a new value. What is None stays as it is."""

    value: Any = None
    choices: Sequence[tuple[str, str]] | None = None
    visible: bool | None = None
    enabled: bool | None = None
    append: str | None = None  # HTML for the end of the view's [data-more] element


Updates = Mapping[str, Any]  # by control name: HTML for a view, a value, a File, or a Change


@dataclass(frozen=True, kw_only=True)
class Action:
    """When to run a handler.

    A handler returns Updates, or yields them. Each of its parameters is named after a control of
    the tab, or is one of: `models`; `visitor`; `event`, the item of `on` that ran it, or "start";
    `pick`, the unchecked JSON of the [data-pick] that was clicked; `nonce`, a random number below
    2**32 that is new for each request, and the same when that request is sent again.

    A result stays the result of the request that made it. An action that runs on every change of
    its inputs needs nothing for that. One that waits to be asked is `kept`: the page holds on to
    its inputs, event and pick as they were then, and replays them after a reload, Back or a network
    cut. A copied link carries them too. The handler must give the same result for the same request,
    so it writes what it draws by chance, or how far it has got, into one of its `notes`. If it
    raises an InputError before it draws, the earlier request stands, with its result and notes.
    """

    handler: Callable[..., Updates | Iterator[Updates]]
    # NAME: a button is pressed, a value changes, or a view is picked in. NAME.enter: Enter is
    # pressed in a box. NAME.example: an example has filled it in. NAME.back: a view has gone back
    # to its earlier result.
    on: Sequence[str] = ()
    # Its views and downloads. The first shows an error, and then all clear, unless they hold a kept
    # result. While the first is in a closed fold or another tab, the action waits. A run ends any
    # other that shares one.
    shows: Sequence[str] = ()
    at_start: bool = False  # also run when the page opens, or a link is followed
    stop: str = ""  # a button that ends it, and is enabled only while it runs
    job: str = "quick"  # one of limits.WORKERS
    kept: bool = False
    # Stored controls that belong to the kept request. A new request puts their first values back.
    notes: Sequence[str] = ()
    live: Sequence[str] = ()  # inputs that even a replay reads as they are now, as it does uploads
    replay_on: Sequence[str] = ()  # events, as in `on`, that replay the kept request
    # The handler of a kept action. The inputs that both have are those of its request.
    builds_on: Callable[..., Any] | None = None

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.handler).parameters)


@dataclass(frozen=True)
class Tab:
    name: str
    label: str
    parts: Sequence[Part]
    actions: Sequence[Action]


def controls_in(
    parts: Sequence[Part], folds: tuple[str, ...] = ()
) -> Iterator[tuple[Control, tuple[str, ...]]]:
    """Every control, with the names of the folds around it."""
    for part in parts:
        if isinstance(part, Control):
            yield part, folds
        if isinstance(part, Fold):
            yield from controls_in(part.parts, (*folds, part.name))
        elif isinstance(part, Row | Column):
            yield from controls_in(part.parts, folds)
