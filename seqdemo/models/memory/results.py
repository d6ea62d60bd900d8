"""What a Recaller returns."""

from dataclasses import dataclass

from seqdemo.models.gates import Gates


@dataclass(frozen=True)
class Recall:
    question: str  # a letter, and then digits
    text: str  # the letter that the network named
    confidence: float

    def __str__(self) -> str:
        return self.text

    @property
    def truth(self) -> str:
        return self.question[0]

    @property
    def correct(self) -> bool:
        return self.text == self.truth


@dataclass(frozen=True)
class Trace:
    """Inside the network, on one question."""

    read: str
    gates: Gates  # a step for each character of `read`
    held: tuple[float, ...]  # the probability that it would give the letter, if asked at each step
