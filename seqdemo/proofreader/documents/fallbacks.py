"""Word stores a text box twice, the second time for older programs. It is read once, and each fix
is then made in both.
"""

from dataclasses import dataclass, field

import numpy as np

from seqdemo.proofreader.documents.prose import Fixes


@dataclass
class Branch:
    """One form of an mc:AlternateContent: its characters, and where each lies in the source."""

    characters: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def add(self, text: str, start: int, end: int) -> None:
        """source[start:end] is `text` itself, or an entity for its one character."""
        self.characters += text
        self.starts += range(start, start + len(text))
        self.ends += [*range(start + 1, start + len(text)), end]


def with_fallbacks(fixes: Fixes, alternatives: list[list[Branch]]) -> Fixes:
    """`fixes`, and the same ones in each later branch that says what the first says."""
    copied, offsets = [], []
    for first, *others in alternatives:
        for other in others:
            if not first.characters or other.characters != first.characters:
                continue
            starts = dict(zip(first.starts, other.starts, strict=True))
            ends = dict(zip(first.ends, other.ends, strict=True))
            own = fixes.within(first.starts[0], first.ends[-1] + 1)
            for number, at in enumerate(fixes.at[own].tolist(), own.start):
                copied.append(number)
                offsets.append(starts[at] if at in starts else ends[at])
    if not copied:
        return fixes
    copies = fixes.only(np.array(copied))._replace(at=np.array(offsets))
    both = Fixes(*map(np.concatenate, zip(fixes, copies, strict=True)))
    return both.only(np.argsort(both.at, kind="stable"))
