"""Arithmetic on columns. A formula is parsed and worked out here, and never run as Python."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from knnlab import limits
from knnlab.arrays import Floats
from knnlab.data.cells import quote
from knnlab.messages import InputError

OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
}
FUNCTIONS = {"log": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    rf"|(?P<function>{'|'.join(FUNCTIONS)})(?=\s*\()"
    r"|(?P<name>\w[\w.]*|`[^`]+`)|(?P<sign>\*\*|[-+*/^()])|(?P<other>\S)"
)
ADVICE = (
    f"Use numbers, column names, + - * / ^, brackets and {', '.join(FUNCTIONS)}. "
    "Put a name with spaces between `backticks`."
)


@dataclass(frozen=True, eq=False)
class Formula:
    """A checked formula. In `tree`, `x3` stands for `terms[3]`: a number, or a column's name.

    >>> Formula.of("2 * `floor area` ^ 2 - 1").value({"floor area": np.array([3.0])}).tolist()
    [17.0]
    """

    tree: ast.expr
    terms: list[str | float]

    @classmethod
    def of(cls, text: str) -> Self:
        if len(text) > limits.MAX_FORMULA_LENGTH:
            raise InputError(
                f"The formula has {len(text):,} characters, and the limit is "
                f"{limits.MAX_FORMULA_LENGTH:,}. Derive it in parts."
            )
        words: list[str] = []
        terms: list[str | float] = []
        for token in TOKEN.finditer(text):
            if token["other"]:
                raise InputError(f"A formula can't hold {quote(token[0])}. {ADVICE}")
            if token["number"] or token["name"]:
                words.append(f"x{len(terms)}")
                terms.append(float(token[0]) if token["number"] else token[0].strip("`"))
            else:
                words.append(token[0].replace("^", "**"))
        try:
            tree = ast.parse(" ".join(words), mode="eval").body
            _check(tree, depth=0)
        except (SyntaxError, RecursionError, MemoryError):  # the last two: too deep for the parser
            raise InputError(f"Can't read the formula {quote(text)}. {ADVICE}") from None
        return cls(tree, terms)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(term for term in self.terms if isinstance(term, str)))

    def value(self, columns: Mapping[str, Floats]) -> Floats:
        """The result for each row. Where there is none, as for 1 / 0, it is a gap."""
        with np.errstate(all="ignore"):
            result = self._value(self.tree, columns)
        return np.where(np.isfinite(result), result, np.nan)

    def _value(self, node: Any, columns: Mapping[str, Floats]) -> Any:
        match node:
            case ast.BinOp(left, operator, right):
                sides = self._value(left, columns), self._value(right, columns)
                return OPERATORS[type(operator)](*sides)
            case ast.UnaryOp(sign, operand):
                return OPERATORS[type(sign)](self._value(operand, columns))
            case ast.Call(ast.Name(function), [argument]):
                return FUNCTIONS[function](self._value(argument, columns))
        term = self.terms[int(node.id[1:])]
        return columns[term] if isinstance(term, str) else term


def _check(node: ast.expr, depth: int) -> None:
    if depth > limits.MAX_FORMULA_DEPTH:
        raise InputError(
            f"The formula has more than the limit of {limits.MAX_FORMULA_DEPTH} operations "
            "inside one another. Derive it in parts."
        )
    match node:
        case ast.BinOp(left, _, right):
            _check(left, depth + 1)
            _check(right, depth + 1)
        case ast.UnaryOp(_, operand):
            _check(operand, depth + 1)
        case ast.Call(ast.Name(function), [argument], []) if function in FUNCTIONS:
            _check(argument, depth + 1)
        case ast.Name(name) if name not in FUNCTIONS:
            pass
        case _:
            raise SyntaxError
