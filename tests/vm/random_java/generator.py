"""Fills a grammar's holes, keeping track of the variables in scope and of the running time."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path

from .grammar import Grammar

FOLDER = Path(__file__).resolve().parent
GRAMMAR = Grammar(FOLDER)

TYPES = {"int", "long", "float", "double", "byte", "short", "char", "boolean",
         "Node", "Op", "Object", "String"}
REPEATED = re.compile(r"'(T|[a-z]+)\d?")
TOKEN = re.compile(r"\$(\w+)(?:<([^>]*)>)?|[{};]")

ROUNDS = (300, 400, 600, 1000, 2500)
METHODS = 4
PROGRAM_COST = 1_500_000  # in holes, each times how often it runs
STATEMENT_DEPTH = 3
EMPHASES = (0.1, 1, 1, 1, 5)


class DeadEnd(Exception):
    """The choice cannot be completed here, so another is tried."""


@dataclass(frozen=True)
class Variable:
    type: str
    text: str
    kind: str  # "let" may be assigned, "final" may be captured, and "counter" neither


@dataclass
class Scope:
    """What is known between two braces."""

    variables: list[Variable] = field(default_factory=list)
    runs: float = 1  # for each call of the method


@dataclass(frozen=True)
class Method:
    name: str
    result: str
    parameters: list[str]
    cost: float


class Filling:
    """Declarations in one choice that are not yet in force."""

    def __init__(self) -> None:
        self.after_semicolon: list[Variable] = []
        self.in_braces = Scope()


class Generator:
    """Each method named hole_NAME fills $NAME."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.rounds = self.random.choice(ROUNDS)
        self.budget = PROGRAM_COST / self.rounds / METHODS
        self.weights: dict[tuple[str, str], list[float]] = {}
        self.scopes = [Scope()]
        self.filling = Filling()
        self.methods: list[Method] = []
        self.result = self.counter = ""
        self.names = self.cost = self.expression_depth = self.statement_depth = 0

    def expand(self, name: str, argument: str = "") -> str:
        self.cost += self.scopes[-1].runs
        if name in TYPES:
            name, argument = "expr", name
        if hole := getattr(self, f"hole_{name}", None):
            return hole(*(argument.split(",") if argument else ()))
        return self.choose(name, argument)

    def choose(self, name: str, argument: str) -> str:
        choices = GRAMMAR.choices(name, argument)
        if (name, argument) not in self.weights:
            # Each program dwells on a few choices, so that rare combinations come up.
            self.weights[name, argument] = [choice.weight * self.random.choice(EMPHASES)
                                            for choice in choices]
        weights = list(self.weights[name, argument])
        depth, known, cost = len(self.scopes), len(self.scopes[-1].variables), self.cost
        while any(weights):
            index, = self.random.choices(range(len(choices)), weights)
            try:
                return self.fill(choices[index].text, argument)
            except DeadEnd:
                del self.scopes[depth:], self.scopes[-1].variables[known:]
                weights[index], self.cost = 0, cost
        raise DeadEnd

    def fill(self, text: str, argument: str = "") -> str:
        repeated = {"'T": argument}

        def repeat(match: re.Match) -> str:
            if match[0] not in repeated:
                repeated[match[0]] = self.expand(match[1])
            return repeated[match[0]]

        outer, self.filling = self.filling, Filling()
        try:
            return TOKEN.sub(self.fill_token, REPEATED.sub(repeat, text))
        finally:
            self.filling = outer

    def fill_token(self, token: re.Match) -> str:
        if token[1]:
            return self.expand(token[1], token[2] or "")
        scope, filling = self.scopes[-1], self.filling
        if token[0] == "{":
            self.scopes.append(Scope(scope.variables + filling.in_braces.variables,
                                     scope.runs * filling.in_braces.runs))
            filling.in_braces = Scope()
        elif token[0] == "}":
            self.scopes.pop()
        else:
            scope.variables += filling.after_semicolon
            filling.after_semicolon = []
        return token[0]

    def pick(self, candidates: list):
        if not candidates:
            raise DeadEnd
        return self.random.choice(candidates)

    def afford(self, cost: float) -> bool:
        return self.cost + cost * self.scopes[-1].runs <= self.budget

    # Numbers and names

    def hole_seed(self) -> str:
        return str(self.seed)

    def hole_rounds(self) -> str:
        return str(self.rounds)

    def hole_late(self) -> str:
        """A round by which the code is hot."""
        return str(self.random.randrange(self.rounds * 2 // 3, self.rounds))

    def hole_range(self, least: str, most: str) -> str:
        return str(self.random.randint(int(least), int(most)))

    def hole_v(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def hole_counter(self) -> str:
        self.counter = f"i{self.hole_v()[1:]}"
        return self.counter

    def hole_last(self) -> str:
        return self.counter

    # Variables

    def hole_let(self, type: str, name: str, kind: str = "let") -> str:
        self.filling.after_semicolon.append(Variable(type, name, kind))
        return f"{type} {name}"

    def hole_inside(self, type: str, text: str, kind: str = "counter") -> str:
        """Lets the next braces use `text`, which may be any expression or a label."""
        self.filling.in_braces.variables.append(Variable(type, text, kind))
        return ""

    def hole_var(self, type: str, kind: str = "") -> str:
        return self.pick([variable.text for variable in self.scopes[-1].variables
                          if variable.type == type and kind in ("", variable.kind)])

    def hole_need(self, type: str) -> str:
        self.hole_var(type)
        return ""

    def hole_captures(self) -> str:
        """Hides what a lambda cannot use."""
        scope = self.scopes[-1]
        scope.variables = [variable for variable in scope.variables if variable.kind == "final"]
        return ""

    def hole_observe(self) -> str:
        """Adds most of the variables that these braces declare to the checksum."""
        own = self.scopes[-1].variables[len(self.scopes[-2].variables):]
        return " ".join(self.fill(f"h = h * 31 + {self.digest(variable.type, variable.text)};")
                        for variable in own
                        if variable.type.removesuffix("[]") in TYPES and self.random.random() < 0.9)

    def digest(self, type: str, text: str) -> str:
        return self.expand("digest", "array" if "[" in type else type).replace("#", text)

    # Size and running time

    def hole_trips(self, count: str) -> str:
        """Says how often the next braces run, on average."""
        if not self.afford(float(count) * 12):
            raise DeadEnd
        self.filling.in_braces.runs *= float(count)
        return ""

    def hole_costs(self, cost: str) -> str:
        if not self.afford(float(cost)):
            raise DeadEnd
        self.cost += float(cost) * self.scopes[-1].runs
        return ""

    def hole_expr(self, type: str) -> str:
        self.expression_depth += 1
        try:
            if self.random.random() < 0.28 * self.expression_depth or not self.afford(0):
                return self.expand("leaf", type)
            return f"({self.expand('compound', type)})"
        finally:
            self.expression_depth -= 1

    def hole_statements(self, least: str, most: str) -> str:
        self.statement_depth += 1
        try:
            return " ".join(self.expand("statement" if self.may_nest() else "simple")
                            for _ in range(int(self.hole_range(least, most))))
        finally:
            self.statement_depth -= 1

    def may_nest(self) -> bool:
        return self.random.random() * STATEMENT_DEPTH > self.statement_depth - 1 and self.afford(0)

    def hole_times(self, least: str, most: str, rule: str, argument: str = "") -> str:
        return " ".join(self.expand(rule, argument)
                        for _ in range(int(self.hole_range(least, most))))

    def hole_cases(self, rule: str) -> str:
        """Distinct labels, dense or sparse, each followed by `rule`."""
        first = self.random.choice((0, 0, 0, -3, 5, -2**31, 2**31 - 9))
        keys = self.random.choice((range(first, first + 9), range(first, first + 9),
                                   (-2**31, -1000, -1, 0, 1, 3, 7, 64, 255, 2**31 - 1)))
        return " ".join(f"case {key}{self.expand(rule)}"
                        for key in self.random.sample(keys, self.random.randint(1, 6)))

    # Methods

    def hole_method(self) -> str:
        name, self.result, self.cost = f"m{len(self.methods)}", self.expand("result_type"), 0
        types = [self.expand("parameter_type") for _ in range(int(self.expand("arity")))]
        parameters = [Variable(type, self.hole_v(), "let") for type in types]
        self.scopes.append(Scope(parameters))
        body = self.expand("body")
        self.scopes.pop()
        self.methods.append(Method(name, self.result, types, self.cost))
        declared = "".join(f", {parameter.type} {parameter.text}" for parameter in parameters)
        return f"{self.expand('modifiers')} {self.result} {name}(int n{declared}) {body}"

    def hole_result(self) -> str:
        return self.expand("returned", self.result)

    def hole_call(self, type: str) -> str:
        """Of an earlier method, so that calls end."""
        self.hole_need("calls")
        method = self.pick([method for method in self.methods if self.afford(method.cost)
                            and (method.result == "Node") == (type == "Node")])
        self.cost += method.cost * self.scopes[-1].runs
        return f"({type}) {self.invocation(method, 'argument')}"

    def invocation(self, method: Method, rule: str) -> str:
        arguments = [self.expand(rule, type) for type in method.parameters]
        return f"{method.name}({', '.join(['n', *arguments])})"

    def hole_each_method(self, rule: str) -> str:
        """In `rule`, the argument is the method's number and # is the digest of a call."""
        return " ".join(self.expand(rule, str(number)).replace(
            "#", self.digest(method.result, self.invocation(method, "input")))
            for number, method in enumerate(self.methods))


def lay_out(text: str) -> str:
    """One statement to a line, indented."""
    lines, line, parentheses = [], "", [0]
    for piece in re.split(r"([(){};])", text):
        if piece == "}":
            parentheses.pop()
        line += piece
        parentheses[-1] += (piece == "(") - (piece == ")")
        if piece in ("{", "}") or piece == ";" and not parentheses[-1]:
            lines.append("    " * (len(parentheses) - 1) + " ".join(line.split()))
            line = ""
        if piece == "{":
            parentheses.append(0)
    return "\n".join(lines) + "\n"


def class_name(seed: int) -> str:
    return f"P{seed}"


def generate(seed: int) -> str:
    """The source of the class that class_name names. It depends on nothing but `seed`."""
    return lay_out(Generator(seed).expand("program"))
