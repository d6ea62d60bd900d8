"""How soon the underlines are current after a keystroke in a long Markdown file.

python -m benchmarks.editor FOLDER [--characters 100000] [--keystrokes 100]

The folder's Markdown files are joined into one. A real `seqdemo lsp` is sent a syllable or a space
at a random place in its Korean. The time runs from the end of the server's pause until the
diagnostics are read, so it includes sending the text. Afterwards they are compared with those of
a check of the whole file, which also has any new ones in the word that was being typed.
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

import numpy as np

from seqdemo.cli.lsp.server import PAUSE
from seqdemo.textfiles import read_text
from tests.editor.editor import Editor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--characters", type=int, default=100_000)
    parser.add_argument("--keystrokes", type=int, default=100)
    args = parser.parse_args()
    text = "\n\n".join(map(read_text, sorted(args.folder.rglob("*.md"))))[: args.characters]
    if len(text) < args.characters:
        parser.error(f"the folder has only {len(text):,} characters of Markdown")
    rng, delays, equal, held_back = random.Random(0), [], 0, 0
    with tempfile.TemporaryDirectory() as folder, Editor() as editor:
        start = time.perf_counter()
        uri = editor.open(Path(folder, "long.md"), text, "markdown")
        print(f"{len(editor.current(uri)):,} underlines after {time.perf_counter() - start:.2f} s")
        for _ in range(args.keystrokes):
            at = rng.choice([syllable.end() for syllable in re.finditer("[가-힣]", text)])
            text = text[:at] + rng.choice("가는수를 ") + text[at:]
            start = time.perf_counter()
            editor.change(uri, text)
            shown = editor.current(uri)
            delays.append(1000 * (time.perf_counter() - start - PAUSE))
            editor.save(uri)  # which checks the whole file
            whole, line = editor.current(uri), text.count("\n", 0, at)
            later = [one for one in whole if one not in shown]
            lines = {one["range"]["start"]["line"] for one in later}
            equal += shown == whole
            held_back += lines == {line} and len(shown) + len(later) == len(whole)
    median, p95, worst = np.percentile(delays, [50, 95, 100])
    print(f"after the pause of {PAUSE} s: median {median:.0f} ms, p95 {p95:.0f}, worst {worst:.0f}")
    print(f"equal to a check of the whole file: {equal} of {args.keystrokes}")
    print(f"equal but for new underlines held back in the typed line: {held_back}")


if __name__ == "__main__":
    main()
