"""What CommonMark takes for text, but GitHub, MkDocs, Obsidian, Jupyter and others do not."""

import re

from seqdemo.proofreader.documents.prose import OPAQUE, spliced

_NUMBER = r"\(?(?:\d{1,9}|[A-Za-z#]|[ivx]++|[IVX]++|@[\w-]*+)[.)]"  # Pandoc's lists have them all
_OPTS_OUT = r"""\{[^{}\n]*?(?:translate=["']?no|spellcheck=["']?false|\.notranslate)"""
# These lie within a block. The spaces in them and beside them stay as typed.
_INLINE = {
    "directive or include": r"^[ \t]*+(?::::|!!!|\?\?\?|///|<<<|--8<--|:[a-z-]++: |\*\[).*",
    "a space away from a list or heading": rf"^[ \t]*+(?:[-+>|:%]|{_NUMBER}|#++|\[[ xX]\])",
    "a heading's closing marks": r"(?<!#)#++$",
    "footnote, alert or citation": r"\[[\^!@][^\[\]]*+\][:+-]?|\^\[",
    "citation or cross-reference": r"(?<![A-Za-z0-9])@\w++(?:[:.#$%&+?<>~/-]\w++)*+",
    "bookdown's label or part": r"\((?:ref:|\\#|PART|APPENDIX)[^()]*+\)",
    "span that opts out": rf"\[[^\[\]]*+\](?={_OPTS_OUT})",
    "wiki link or embed": r"!?\[\[[^\[\]]*+\]\]",
    "label that is defined elsewhere": r"\]\[[^\[\]]*+\]",
    "link target with spaces": r"\]\([^()]*+\)",
    "MyST target": r"^\(\S+\)=$",
    "Dataview field": r"(?<![\w-])[\w-]++::",
    "block id": r"\^[\w-]++$",
    "import": r"""\A(?:import\s[^'"]*+['"]|export (?:const|default|function)\b)(?s:.*)""",
    "mathematics": r"\$(?=\S)[^$\n]++(?<=\S)\$(?!\d)|\\[(\[](?:[^\\]|\\[^()\[\]])*+\\[)\]]",
    "LaTeX command": r"\\[A-Za-z]\w*+",
    "attributes": r"\{[^{}]*+\}",
    "component": r"""</?[A-Za-z](?:[^<>"']{1,999}+|"[^"]{0,999}+"|'[^']{0,999}+'){0,99}+>""",
    "bare address": r"(?:https?://|www\.)[^\s<]*+|(?a:(?<![\w.+-])[\w.+-]++@[\w.-]++)",
    "subscript or superscript": r"(?<!~)~[^\s~]{1,8}+~(?!~)|\^[^\s^]++\^",
    "mark that depends on the spaces beside it": r"==++|\^\^|\+\+|[~$]",
}
# These may run over several blocks.
_PASSAGES = {
    "Obsidian comment": r"%%(?:[^%]++|%(?!%))*+%%",
    "mathematics": r"\$\$(?:[^$]++|\$(?!\$))*+\$\$",
    "LaTeX environment": r"\\begin\{([\w*]++)\}(?s:.*?)(?:\\end\{\1\}|\Z)",
    "footnote's label": r"\[\^[^\[\]\n]++\]:",
    "a slide's front matter": r"^---\r?\n(?:[a-z]\w*+:.*+\n(?:(?: |- ).*+\n)*+)++(?=---)",
    "code in colons": r"^:::++ ?\{?(?:code(?!-group)|math|mermaid|raw|eval)(?s:.*?)(?:^:::|\Z)",
    "div that opts out": rf"^:::++ ?{_OPTS_OUT}(?s:.*?)(?:^:::++\s*?$|\Z)",
    "PlantUML": r"^@start[a-z]++(?s:.*?)(?:^@end|\Z)",
}
_PASSAGE = re.compile(rf"(?=[%$\\\[:@-])(?:{'|'.join(_PASSAGES.values())})", re.MULTILINE)
_CODE_SPAN = re.compile(r"`[^`\n]++`")


def inline_pattern(*first: str) -> re.Pattern[str]:
    """A dialect gives its own patterns, which come before the common ones."""
    # Passing over Hangul and spaces is far quicker than trying every pattern on them.
    may_start = rf"(?=[^가-힣 {OPAQUE}]|^|(?<![\w-])[\w-]++::)"
    return re.compile(f"{may_start}(?:{'|'.join([*first, *_INLINE.values()])})", re.MULTILINE)


def passages(
    source: str, start: int, end: int, code_blocks: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Those in source[start:end]. A `%%` or `$$` in code opens none."""
    text = spliced(source, [(a, b, "\n" * (b - a)) for a, b in code_blocks], start, end)
    text = _CODE_SPAN.sub(lambda code: " " * len(code[0]), text)
    return [(start + found.start(), start + found.end()) for found in _PASSAGE.finditer(text)]
