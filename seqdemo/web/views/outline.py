"""What the owner makes of the page: its title, and which tabs it has."""

from dataclasses import dataclass

from seqdemo.errors import SeqdemoError

OUR_TITLE = "seqdemo"
TABS = ("addition", "text", "spacing", "train")


@dataclass(frozen=True)
class Outline:
    title: str = OUR_TITLE
    tabs: tuple[str, ...] = TABS  # the page opens on the first

    @classmethod
    def parse(cls, title: str | None, tabs: str | None) -> "Outline":
        """From `--title TEXT` and `--tabs NAME[,NAME]`, either of which may be left out."""
        title = OUR_TITLE if title is None else " ".join(title.split())
        if not title:
            raise SeqdemoError(f"The title is empty. Leave out --title for {OUR_TITLE!r}.")
        if any("\ud800" <= letter <= "\udfff" for letter in title):  # as Python reads stray bytes
            raise SeqdemoError("The title is not in this terminal's encoding.")
        names = TABS if tabs is None else [name.strip().lower() for name in tabs.split(",")]
        for name in names:
            if name not in TABS:
                raise SeqdemoError(f"There is no tab {name!r}. The tabs are: {', '.join(TABS)}.")
        return cls(title, tuple(dict.fromkeys(names)))

    @property
    def has_own_title(self) -> bool:
        return self.title != OUR_TITLE

    @property
    def is_ours(self) -> bool:
        """Only then is it true that the page adds, writes and spaces."""
        return not self.has_own_title and {"addition", "text", "spacing"} <= set(self.tabs)


WHOLE_PAGE = Outline()
