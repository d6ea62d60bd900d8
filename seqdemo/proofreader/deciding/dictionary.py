"""A dictionary's single words, in the forms with which they begin a word of running text."""

from collections.abc import Iterable, Iterator

# A syllable's code counts up by final consonant, then by vowel, then by first consonant.
_FINALS, _VOWELS = 28, "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_RIEUL, _PAST = 8, 20
_ENDING_FINALS = (4, _RIEUL, 16, 17)  # 본, 볼, 봄, 봅
_CONTRACTED = {"ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅚ": "ㅙ", "ㅡ": "ㅓ", "ㅣ": "ㅕ"}  # 보 + 아 = 봐


class Dictionary:
    def __init__(self, words: Iterable[str], verbs: Iterable[str]) -> None:
        """`verbs` has the verbs and adjectives, which end in 다, and `words` all the others."""
        self.words, self.verbs = sorted(set(words)), sorted(set(verbs))
        self.headwords = {form: verb for verb in self.verbs for form in _stems(verb)}
        self.headwords |= {word: word for word in self.words}

    def word_across(self, left: str, right: str) -> str | None:
        """The longest headword that is all of `left` and a beginning of `right`."""
        forms = (left + right[:length] for length in range(len(right), 0, -1))
        return next((self.headwords[form] for form in forms if form in self.headwords), None)


def _stems(verb: str) -> Iterator[str]:
    """살펴보다 begins 살펴보고, 살펴본, 살펴봤다 and so on."""
    front, last = verb[:-2], verb[-2]
    yield front + last
    vowel, final = divmod((ord(last) - ord("가")) % (_FINALS * len(_VOWELS)), _FINALS)
    if final not in (0, _RIEUL):
        return
    bare = ord(last) - final
    yield from (front + chr(bare + ending) for ending in _ENDING_FINALS)
    if not final:
        merged = "ㅐ" if last == "하" else _CONTRACTED.get(_VOWELS[vowel], _VOWELS[vowel])
        contracted = bare + _FINALS * (_VOWELS.index(merged) - vowel)
        yield from (front + chr(contracted), front + chr(contracted + _PAST))
