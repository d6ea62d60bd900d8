"""A formula as a tree, in which an operator is a call like any other."""

import re
from typing import NamedTuple

_STRING = r'"(?:[^"]|"")*+"'
_QUOTED = r"'(?:[^']|'')*+'"
_BRACKETS = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+\]"  # a table's columns; ' escapes a sign
_WORD = r"""[^\s"'\[\]{}()!#@%&*+,/:;<=>^$-]"""
_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?\d{1,7}"
ADDRESS = rf"{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW}"
_TOKEN = re.compile(
    rf"""
    (?P<text>{_STRING})
    | (?:(?P<sheet>{_QUOTED}|(?:\[\d+\])?+(?:(?!{_COLUMN}{_ROW}:){_WORD}++:)?+{_WORD}*+)!)?
      (?: (?P<address>{ADDRESS})(?!{_WORD}|[(\[])
        | (?P<number>(?:[\d.]++(?:E[+-]?\d+)?|TRUE|FALSE|\#[A-Z/0_]+[!?]?)(?!{_WORD}|\())
        | (?P<function>{_WORD}++)\(
        | (?P<name>{_WORD}++(?:{_BRACKETS})?|{_BRACKETS})
      )
    | (?P<sign><>|<=|>=|\S)
    """,
    re.VERBOSE,
)
_MOVING_ROW = re.compile(
    rf"{_STRING}|{_QUOTED}|{_BRACKETS}|(?<!{_WORD})([A-Z]{{1,3}})(\d{{1,7}})(?!{_WORD}|[(\[!])"
)
COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
# From the loosest to the tightest. Arithmetic yields no text, so its own order doesn't matter.
_OPERATORS = (COMPARISONS, ("&",), ("+", "-", "*", "/", "^"), (":",))
_CLOSING = {"(": ")", "{": "}"}


class Node(NamedTuple):
    kind: str  # the group of _TOKEN that matched. An operator or a bracket becomes a function
    text: str
    sheet: str = ""  # in lower case, without quotes
    arguments: tuple["Node", ...] = ()


_NOTHING = Node("number", "")  # an argument that is left out
_END = Node("sign", "")


def parse(formula: str) -> Node:
    """One that can't be read becomes a call of an unknown function, on all that it refers to."""
    tokens = [_token(match) for match in _TOKEN.finditer(formula.removeprefix("="))]
    try:
        return _Parser(tokens).whole()
    except (ValueError, RecursionError):
        return Node("function", "?", arguments=tuple(t for t in tokens if t.kind != "sign"))


def shape(formula: str, row: int) -> str:
    """The same for each cell of a column that one formula was filled down."""
    return _MOVING_ROW.sub(lambda m: f"{m[1]}\0{int(m[2]) - row}" if m[1] else m[0], formula)


def _token(match: re.Match[str]) -> Node:
    kind = match.lastgroup or ""
    text = match[kind][1:-1].replace('""', '"') if kind == "text" else match[kind]
    sheet = (match["sheet"] or "").removeprefix("'").removesuffix("'").replace("''", "'")
    return Node(kind, text, sheet.lower())


class _Parser:
    def __init__(self, tokens: list[Node]) -> None:
        self._tokens = [_END, *reversed(tokens)]

    def whole(self) -> Node:
        tree = self._expression()
        if len(self._tokens) > 1:
            raise ValueError("more follows")
        return tree

    def _take(self, *signs: str) -> str | None:
        token = self._tokens[-1]
        return self._tokens.pop().text if token.kind == "sign" and token.text in signs else None

    def _expression(self, level: int = 0) -> Node:
        if level == len(_OPERATORS):
            return self._operand()
        tree = self._expression(level + 1)
        while operator := self._take(*_OPERATORS[level]):
            # A chain is one call, so that a long sum makes no deep tree.
            operands = [tree, self._expression(level + 1)]
            while operator not in COMPARISONS and self._take(*_OPERATORS[level]):
                operands.append(self._expression(level + 1))
            tree = Node("function", operator, arguments=tuple(operands))
        return tree

    def _operand(self) -> Node:
        while self._take("+", "@"):  # these leave a text as it is
            pass
        if self._take("-"):
            return Node("function", "-", arguments=(self._operand(),))
        if bracket := self._take(*_CLOSING):
            tree = Node("function", "(", arguments=self._list(_CLOSING[bracket]))
        elif self._tokens[-1].kind == "sign":
            return _NOTHING
        elif (tree := self._tokens.pop()).kind == "function":
            tree = tree._replace(arguments=self._list(")"))
        self._take("%")
        return tree

    def _list(self, closing: str) -> tuple[Node, ...]:
        items = [self._expression()]
        while self._take(",", ";"):
            items.append(self._expression())
        if not self._take(closing):
            raise ValueError("a bracket is never closed")
        return tuple(items)
