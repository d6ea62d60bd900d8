import bz2
import gzip
import lzma
import zipfile

import numpy as np
import pytest

from seqdemo import SeqdemoError
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.spaced_text import is_held_out, load_spaced_text
from seqdemo.models.spacing.tags import join_tags, to_text
from seqdemo.models.text.recipe import TextRecipe
from seqdemo.models.text.recurrent import RecurrentSettings
from seqdemo.proofreader.recipe import ProseRecipe
from seqdemo.training.corpus import corpus_files, read_corpus, strip_gutenberg
from tests.helpers import korean_corpus


def test_reads_folders_archives_and_encodings(tmp_path):
    line = "오늘은 날씨가 맑다\r\n"
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "a.txt").write_bytes(line.strip().encode("cp949"))
    (tmp_path / "b.gz").write_bytes(gzip.compress(line.encode("utf-16")))
    (tmp_path / "c.bz2").write_bytes(bz2.compress(line.encode("utf-8-sig")))
    (tmp_path / "d.xz").write_bytes(lzma.compress(line.encode()))
    with zipfile.ZipFile(tmp_path / "e.zip", "w") as archive:
        archive.writestr("inside/e.txt", line)
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\0\1")
    assert "".join(read_corpus(corpus_files([tmp_path]))) == "오늘은 날씨가 맑다\n" * 5


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK A PLAY ***\n",
            "*** END OF THE PROJECT GUTENBERG EBOOK A PLAY ***\n",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A PLAY WITH\nA LONG NAME***\n",
            "End of Project Gutenberg's A Play\n",
        ),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n",
            "End of the Project Gutenberg Etext of A Play\n",
        ),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\nOn spelling.\n"
            "\nScanner's Notes: on the source.\n\nDavid Reed\n",
            "",
        ),
    ],
)
def test_strips_gutenbergs_header_and_footer(header, footer):
    play = "KING:\nThe end of it.\n" * 5_000
    book = f"Legal matter.\n{header}{play}{footer}{footer and 'More legal matter.'}"
    assert "".join(strip_gutenberg(book.splitlines(keepends=True))) == play


def test_other_text_that_names_gutenberg_stays_whole():
    text = "An essay.\nEnd of Project Gutenberg, some say.\nNot so.\n"
    assert "".join(strip_gutenberg([text])) == text


def spacing(files):
    return ProseRecipe(SpacingSettings(), files)


def text(files):
    return TextRecipe(RecurrentSettings(), files, window=16)


@pytest.mark.parametrize(
    ("recipe", "name", "content", "cause"),
    [
        (text, "a", b"", "too small"),
        (spacing, "a", b"", "too small"),
        (text, "a", b"To be.", "too small"),
        (spacing, "a", b"\x89PNG\0\0" * 999, "not text"),
        (text, "a.gz", gzip.compress(b"words " * 999)[:-9], "can't be read"),
        (spacing, "a", korean_corpus().replace(" ", "").encode(), "no spaces"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_an_unfit_corpus_is_refused(tmp_path, recipe, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SeqdemoError, match=cause):
        recipe([tmp_path / name])


def test_draws_whole_lines_by_weight_and_never_a_held_out_one(tmp_path):
    lines = korean_corpus(4_000).splitlines()
    (tmp_path / "a.txt").write_text("\n".join(lines[:2_000]), "utf-8")
    (tmp_path / "b.txt").write_text("\n".join(lines[2_000:]), "utf-8")
    training, _ = load_spaced_text(corpus_files([tmp_path]), {"a*": 4})
    codes, tags = np.divmod(training.draw(np.random.default_rng(0), 300_000), 2)
    drawn = join_tags(to_text(codes), tags).splitlines()
    assert set(drawn) <= {line for line in lines if not is_held_out(line)}
    first = set(lines[:2_000])
    assert np.mean([line in first for line in drawn]) == pytest.approx(0.8, abs=0.05)
