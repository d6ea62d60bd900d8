"""Give words back the spaces that splitting dropped."""

import re

from seqdemo.models.text.vocabulary import Unit, split

_NO_SPACE_BEFORE = {*".,;:!?)]}%'/…—»›°‰、。，！？：；）」』》〉】〕℃·~\n", "--"}
_NO_SPACE_AFTER = {*"([{/—«‹¿¡、。，！？：；（「『《〈【〔·~\n", "--", ""}
_LEADS_A_NUMBER = re.compile(r"[$£€¥₩₹#]$|\d:$")  # $5, #1, 10:30
_QUOTE = '"'

# A Korean particle clings to its word, also across a mark: "사과"를, 서울(한국)에서, 5%가.
_ENDS_A_WORD = {*"\"')]}»›）」』》〉】〕%‰°℃"}
_PARTICLES = re.compile(
    """
    들? (에서?|에게서?|께서?|한테서?|으?로(서|써)?|와|과|보다|처럼|만큼|대로|마다|밖에|이?랑)?
    (부터|까지|조차|마저|만|뿐)? [이가은는을를의도]?
    | 이?(다|고|며|나|야|든지?|지만|기도|란|라[고는며면서도]?) | 인[데지가]? | 임[을이에]
    | 입니[다까] | (이었|였)[가-힣]+ | 이에요 | 예요
    """,
    re.VERBOSE,
)
_ALSO_WORDS = {"이", "나", "다", "야", "가", "만", "들"}  # after a whole sentence: "가자." 이 말에


class Speller:
    """Follows a text as it grows, since a quotation mark's spaces depend on the marks before it."""

    def __init__(self, unit: Unit, written: str = "") -> None:
        self.unit, self.last, self.in_quotation = unit, "", False
        self.end = ""  # the last two characters
        if unit == "word":
            for token in split(written, unit):
                self.append(token)
            self.end = written[-2:]

    def spell(self, token: str) -> str:
        """`token` as it would be appended."""
        return " " + token if self.unit == "word" and self._needs_space(token) else token

    def append(self, token: str) -> str:
        text = self.spell(token)
        if token == _QUOTE:
            self.in_quotation = not self._would_close()
        elif token == self.last == "\n":
            self.in_quotation = False  # a mark that was never closed ends with its paragraph
        self.last, self.end = token, (self.end + text)[-2:]
        return text

    def _would_close(self) -> bool:
        return self.in_quotation and self.last != "\n"

    def _needs_space(self, token: str) -> bool:
        if self.end[-1:].isspace() or self.last in _NO_SPACE_AFTER or token in _NO_SPACE_BEFORE:
            return False
        if token == _QUOTE:
            return not self._would_close()
        if self._clings_in_korean(token):
            return False
        if self.last == _QUOTE:
            return not self.in_quotation
        return not (token[0].isdigit() and _LEADS_A_NUMBER.search(self.end))

    def _clings_in_korean(self, token: str) -> bool:
        if token == "(":
            return "가" <= self.last[-1] <= "힣"
        if token in _ALSO_WORDS and self.end.startswith(tuple(".!?")):
            return False
        return self.last in _ENDS_A_WORD and bool(_PARTICLES.fullmatch(token))
