"""The table of sources. docs/data.md has their licences and credits."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from train.data import readers
from train.data.github import Files, Pinned


@dataclass(frozen=True)
class Source:
    pinned: Pinned
    read: Callable[[Files], readers.Texts]
    outputs: list[str]


# Not taming_shrew and tempest: Tiny Shakespeare's customary validation text lies in them.
PLAYS = """
    1henryiv 1henryvi 2henryiv 2henryvi 3henryvi allswell asyoulikeit cleopatra comedy_errors
    coriolanus cymbeline hamlet henryv henryviii john julius_caesar lear lll macbeth measure
    merchant merry_wives midsummer much_ado othello pericles richardii richardiii romeo_juliet
    timon titus troilus_cressida twelfth_night two_gentlemen winters_tale
""".split()  # noqa: SIM905
TEST_PLAY = "twelfth_night"

KOREAN_TRAINING = "korean/train"
# No training line may overlap a line of these, so their sources come first in the table.
KOREAN_TESTS = ["korean/test/news.txt", "korean/test/mixed.txt", "korean/test/everyday.txt"]
KLUE_ENTITIES, TREEBANK = "korean/held_out/klue_ner.txt", "korean/held_out/ud_gsd.txt"
HELD_OUT = [*KOREAN_TESTS, KLUE_ENTITIES, TREEBANK]


def _training(*names: str) -> list[str]:
    return [f"{KOREAN_TRAINING}/{name}.txt" for name in names]


SHAKESPEARE = [
    Source(
        Pinned(
            "TheMITTech/shakespeare",
            "6b82db852c7322dd33e95db347f0ddfc812c6409",
            re.compile(rf"({'|'.join(PLAYS)})/full\.html"),
            "b54ed025f92be9d6fdfc74fb1d3e5fa9d3ab8d65ba984d5ea51e263e917dd0e2",
        ),
        readers.plays,
        [f"{play}.txt" if play == TEST_PLAY else f"plays/{play}.txt" for play in PLAYS],
    ),
    Source(
        Pinned(
            "karpathy/char-rnn",
            "6f9487a6fe5b420b7ca9afb0d7c078e37c1d1b4e",
            ["data/tinyshakespeare/input.txt"],
            "f43a0430a9117c250605540b3eb4839081cc2a1c81ed7ae2d6dac00d11e7c198",
        ),
        readers.plain_text,
        ["tinyshakespeare.txt"],
    ),
]

KOREAN = [
    Source(
        Pinned(
            "KLUE-benchmark/KLUE",
            "3efd98708a40ff49251fddde35453f8fbb11f536",
            [
                "klue_benchmark/klue-dp-v1.1/klue-dp-v1.1_dev.tsv",
                "klue_benchmark/klue-ner-v1.1/klue-ner-v1.1_dev.tsv",
                "klue_benchmark/klue-nli-v1.1/klue-nli-v1.1_dev.json",
                "klue_benchmark/klue-sts-v1.1/klue-sts-v1.1_dev.json",
            ],
            "16a24bf90849df8f21895b2832cc80cb26795b67e41058036ee88a923e2884bb",
        ),
        readers.klue_tests,
        [*KOREAN_TESTS, KLUE_ENTITIES],
    ),
    Source(
        Pinned(
            "UniversalDependencies/UD_Korean-GSD",
            "925eec22693d37a922eb546c6a9500844d271d51",
            ["ko_gsd-ud-dev.conllu"],
            "927e73182ce95cf6ef74e80dc058d4bc2c85f782295c6df53b143518770912c6",
        ),
        readers.treebank,
        [TREEBANK],
    ),
    Source(
        Pinned(
            "spellcheck-ko/hunspell-dict-ko",
            "606164264399ca037325bd41750f9c108ed4c290",
            re.compile(r"data/entries/[^/]+(?<!-legacy)\.yaml"),
            "6818f345f12954b4f4ded6a58646be3d5c97ade5e359cf7fa3db372c238b52f6",
        ),
        readers.dictionary,
        [
            "korean/headwords.tsv",
            *_training(
                "krdict_sentences", "krdict_dialogue", "krdict_phrases", "krdict_definitions"
            ),
        ],
    ),
    Source(
        Pinned(
            "97danielj/WordEmbedding",
            "2e427337521cd4747d20efef073b8a885c97fd04",
            # A tenth of Wikipedia: its oldest articles, which are long, and a sample of the rest.
            [f"text/AA/wiki_{part:02}" for part in range(50)]
            + [f"text/A{folder}/wiki_{tens}0" for folder in "BCDEFGHI" for tens in "02468"],
            "b6a19f4e1322113efb1ab1e764e3354aa5f3942a4e01558318201b05253033a9",
        ),
        readers.wikipedia,
        _training("kowiki"),
    ),
    Source(
        Pinned(
            "hosungseo/gov-press-md",
            "4c58df4c18f340c464d302b064b4824e7b546883",
            re.compile(r"data/202[56]/.*/\d{3}_[^/]*\.md"),
            "d59d830115221b3b1b758f138df4f38825f5f2159d5f08b8380a158d530ffb41",
        ),
        readers.press_releases,
        _training("gov_press"),
    ),
    Source(
        Pinned(
            "boostcampaitech6/level2-klue-nlp-10",
            "57065aa867e7cb62411996a2a3871dc470c7b2f0",
            [
                f"dataset/train/{subject}:{other}.csv"
                for subject in ("org", "per")
                for other in ("dat", "loc", "noh", "org", "per", "poh")
            ],
            "f6c50e766509f004503878bdc17411e56934f579373d9bad1894af3bf8283108",
        ),
        readers.klue_relations,
        _training("klue_re_train"),
    ),
    Source(
        Pinned(
            "jjonhwa/KLUE-NLI",
            "fcd03528cd0d1baec1a8bc28b7359c7c1362d83b",
            ["data/klue-nli-v1.1.tar.gz"],
            "38853f903fd3f9dc85c8de3d270ed9caef9a8bb018f71088e13bbc34b4b67784",
        ),
        readers.klue_inference,
        _training("klue_nli_train"),
    ),
    Source(
        Pinned(
            "Bing-su/klue-sts-csv-data",
            "cf7cf473cbd01d117d8a20ad34864af6d7954983",
            ["data/klue_sts_train.csv"],
            "d19fd5f4cd291008896322e0fe7146bfbd78261db4d55e24e9eccd4aa2f9f3ed",
        ),
        readers.klue_similarity,
        _training("klue_sts_train"),
    ),
    Source(
        Pinned(
            "yiunsr/boddari",
            "9d21b9ef7e70afdd843acb4212ea8250b4c59745",
            ["boddari/txt/wikinews.txt"],
            "260fb07f0c983e017bfcbb904ed5fcaccc3077a4f47c493973bef5145a627a44",
        ),
        readers.articles,
        _training("wikinews"),
    ),
    Source(
        Pinned(
            "python/python-docs-ko",
            "d0c58403de225366b23d0cafd8b86508186c8c8a",
            re.compile(r".*\.po"),
            "f8257f8588351d213d1f4819870dac29466939596eda52ff7b10b7a78e31056d",
        ),
        readers.sphinx_translations,
        _training("docs_python"),
    ),
]

SOURCES = {"shakespeare": SHAKESPEARE, "korean": KOREAN}
