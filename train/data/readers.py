"""A reader for each source: from its downloaded files to the lines of each file that we write."""

import csv
import html
import io
import json
import re
from collections.abc import Iterator

import yaml

from train.data.github import Files, unpack
from train.data.sentences import fit, sentences, tidy

Texts = list[list[str]]  # the lines of each output, in the order in which the table names them

LEARNERS_DICTIONARY = "한국어기초사전"
DICTIONARIES = (LEARNERS_DICTIONARY, "표준국어대사전", "우리말샘")
# Both make only strings, lists and dicts. The one in C is far quicker.
_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def plays(files: Files) -> Texts:
    return [_speeches(page) for page in _decoded(files)]


def _speeches(page: str) -> list[str]:
    """Speakers and spoken lines have anchors. Stage directions have none, or are in brackets."""
    script = ""
    for anchor, marked in re.findall(r"<A NAME=(speech|\d)[^>]*>(.*?)</a>", page, re.I | re.S):
        text = tidy(html.unescape(re.sub("<[^>]*>", "", marked)))
        text = re.sub(r"\[[^]]*\]", "", text).strip()
        if anchor == "speech":
            script += f"\n\n{text.rstrip(':')}:"
        elif text:
            script += f"\n{text}"
    return script.strip().splitlines()


def plain_text(files: Files) -> Texts:
    return [text.splitlines() for text in _decoded(files)]


def klue_tests(files: Files) -> Texts:
    parsing, entities, inference, similarity = _decoded(files)
    news = re.findall(r"^## klue-dp\S+_wikitree\t(.*)", parsing, re.M)
    mixed = _fields(json.loads(inference), "premise", "hypothesis")
    everyday = _fields(json.loads(similarity), "sentence1", "sentence2")
    tagged = re.findall(r"^## klue-ner\S+\t(.*)", entities, re.M)
    untagged = [re.sub(r"<([^<>]*):[A-Z]{2}>", r"\1", line) for line in tagged]
    return [list(dict.fromkeys(map(tidy, lines))) for lines in (news, mixed, everyday, untagged)]


def treebank(files: Files) -> Texts:
    (text,) = _decoded(files)
    return [[tidy(line) for line in re.findall(r"^# text = (.*)", text, re.M)]]


def dictionary(files: Files) -> Texts:
    """Headwords; and the learners' dictionary's sentences, dialogue, phrases and definitions."""
    headwords, senses = set(), []
    for entry in (entry for text in _decoded(files) for entry in yaml.load_all(text, _YAML_LOADER)):
        for name, word in entry.get("import", {}).items():
            if name in DICTIONARIES:
                headwords.add(f"{word['표제어']}\t{word.get('품사', '')}\t{name}")
            if name == LEARNERS_DICTIONARY:
                senses += word.get("의미", [])
    examples, dialogue, phrases = (
        [line for sense in senses for line in sense.get(field, [])]
        for field in ("용례.문장", "용례.대화", "용례.구")
    )
    phrases = [phrase.removesuffix(".") for phrase in phrases]
    definitions = [sense.get("뜻풀이", "") for sense in senses]
    # The text is edited to the standard, so only the dictionary's own notation is left out.
    notation = re.compile(r"[~<>/\[\]→]|^-|^$")
    prose = [
        [line for line in map(tidy, lines) if not notation.search(line)]
        for lines in (examples, dialogue, phrases, definitions)
    ]
    return [["headword\tpart of speech\tdictionary", *sorted(headwords)], *prose]


def wikipedia(files: Files) -> Texts:
    """WikiExtractor leaves a heading as a word with a full stop, and a template as ()."""
    paragraphs = (line.replace("()", "") for line in _lines(files))
    return [fit(line for line in sentences(paragraphs) if line.endswith(("다.", '다."')))]


def press_releases(files: Files) -> Texts:
    paragraphs = []
    for release in _decoded(files):
        body = release.partition("## 본문")[2].partition("\n## ")[0]
        if re.search("를[가-힣]|(?:하여|통해|위한|으며)[가-힣]{3}", body):
            continue  # it lost spaces when it was converted to text
        for line in body.splitlines():
            # A bullet starts a paragraph, and a star points to a footnote.
            if item := re.fullmatch(r"[\s□■○◦ㅇ●◇◆❍▷▶-]*([\w\"“'‘「].*)", line):
                paragraphs.append(item[1].replace("*", ""))
    finished = (line for line in sentences(paragraphs) if line.endswith("다."))
    return [fit(line for line in finished if not re.search("첨부|붙임|보도자료", line))]


def articles(files: Files) -> Texts:
    return [fit(sentences(_lines(files)))]


def klue_relations(files: Files) -> Texts:
    rows = sorted(_rows(files), key=lambda row: int(row["id"]))
    return [fit(row["sentence"] for row in rows if row["source"] != "wikipedia")]


def klue_inference(files: Files) -> Texts:
    (archive,) = files.values()
    (text,) = _decoded(unpack(io.BytesIO(archive), re.compile(r".*_train\.json")))
    return [fit(_fields(json.loads(text), "premise", "hypothesis"))]


def klue_similarity(files: Files) -> Texts:
    return [fit(_fields(_rows(files), "sentence1", "sentence2"))]


def sphinx_translations(files: Files) -> Texts:
    """reStructuredText forces a space between markup and a particle.

    Such markup is left in, so that the filter drops its sentence.
    """
    markup = re.compile(
        r"(?::[\w:]+:)?(``|`|\*\*|\*)[~!]?([^`*<\s][^`*<]*)\1(?! [이가도만나인입였라])"
    )
    paragraphs = []
    for catalog in _decoded(files):
        for entry in catalog.split("\n\n"):
            if "fuzzy" not in entry:
                quoted = re.findall(r'"(.*)"', entry.partition("\nmsgstr ")[2])
                text = "".join(quoted).replace(r"\"", '"').replace("\\\\ ", "").replace("\\\\", "")
                paragraphs.append(markup.sub(r"\2", text))
    # These translators often part a noun from its 하다 or 되다.
    parted = re.compile("[^을를이가은는게도야면고로지만] (?:하[는고면지여기]|[할합된될됩되])")
    return [fit(line for line in sentences(paragraphs) if not parted.search(line))]


def _decoded(files: Files) -> Iterator[str]:
    return (content.decode("utf-8-sig") for content in files.values())


def _lines(files: Files) -> Iterator[str]:
    return (line for text in _decoded(files) for line in text.splitlines())


def _rows(files: Files) -> list[dict[str, str]]:
    return [row for text in _decoded(files) for row in csv.DictReader(io.StringIO(text))]


def _fields(rows: list[dict[str, str]], *names: str) -> list[str]:
    return [row[name] for row in rows for name in names]
