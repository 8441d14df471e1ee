"""All the functions from one range to another.

A claim uses a function at finitely many arguments. So a search can fill in its table as it is
asked, and z3 needs one unknown for each argument that comes up.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from shatterproof.shapes import extremes
from shatterproof.shapes.dice import Dice, DrawContext
from shatterproof.shapes.extremes import Shape, Size
from shatterproof.smt import formulas as sym
from shatterproof.smt.formulas import Require, Unsupported
from shatterproof.smt.structures import SymMap, choose, equal
from shatterproof.smt.unknowns import Unknown, value_in
from shatterproof.sorts import composite
from shatterproof.sorts.base import NOTHING, Literal, Range, Sort
from shatterproof.sorts.relations import join_all
from shatterproof.values.domain import Domain, numbered
from shatterproof.values.errors import OutOfReach, Undefined
from shatterproof.values.maps import Map, OpenMap
from shatterproof.values.spelling import spell
from shatterproof.values.structures import Function
from shatterproof.values.work import metered, spend

_LONGEST_WHOLE_TABLE = 64  # with more arguments, a table lists some and has one value for the rest
_MOST_DRAWN_ROWS = 6
_LISTING_STEPS = 2_000


class MapLiteral(Literal):
    value_type = Map
    example = "Map({1: {2}, 2: {}}), or Map({1: 5}, 0), which is 0 at every other argument"

    def parts(self, args: Sequence[Sort]) -> tuple[Sort, ...] | None:
        if len(args) not in (1, 2):
            return None
        table, *otherwise = args
        if table.member == NOTHING:
            argument, result = NOTHING, NOTHING
        elif table.kind in ("Function", "Map") and table.application:
            argument, result = table.application
        else:
            return None
        joined = join_all([result, *otherwise])
        return (argument, joined) if joined else None

    def build(self, table: Any, otherwise: Any = None) -> Any:
        if isinstance(table, Function):
            return Map(zip(table.domain.points, table.values, strict=True), otherwise)
        if isinstance(table, Map):
            return Map(table.table, table.otherwise if otherwise is None else otherwise)
        return Map({}, otherwise)


class MapSort(Sort):
    KIND = "Map"
    is_map = True
    literal = MapLiteral()

    @classmethod
    def of_value(cls, value: Any, sort_of: Callable[[Any], Sort]) -> Sort | None:
        if not isinstance(value, Map):
            return None
        argument, result = (join_all(set(map(sort_of, xs))) for xs in (value.table, value.values))
        return argument and result and cls.of(argument, result)

    @property
    def application(self) -> tuple[Sort, Sort]:
        return self.parts[0], self.parts[1]

    def symbolic_at(self, require: Require, f: Any, x: Any) -> Any:
        if isinstance(f, SymMap):
            return f.at(require, x)
        if not isinstance(f, Map):
            raise Unsupported("a function that is still being chosen")
        rows = [(equal(x, key), value) for key, value in f.entries]
        if f.otherwise is None:
            require(sym.some(is_here for is_here, _ in rows))
        found = rows[0][1] if f.otherwise is None else f.otherwise
        for is_here, value in rows:
            found = choose(is_here, value, found)
        return found

    def record(self, value: Any, domain: Domain | None) -> Any:
        return _record(value, *self.application, domain)


def _record(f: Map[Any, Any], argument: Any, result: Any, domain: Domain | None) -> Any:
    return {
        "table": [[argument.record(x, domain), result.record(y, domain)] for x, y in f.entries],
        "otherwise": None if f.otherwise is None else result.record(f.otherwise, domain),
    }


class Maps(composite.Composite):
    """A level bounds the values of a function. It does not bound the arguments."""

    @property
    def argument(self) -> Range:
        return self.parts[0]

    @property
    def result(self) -> Range:
        return self.parts[1]

    @property
    def least_size(self) -> int | None:
        return self.result.least_size

    @property
    def is_gridded(self) -> bool:
        return self.result.is_gridded or not self.argument.is_finite

    @property
    def is_symbolic(self) -> bool:
        return True

    def contains(self, value: Any, domain: Domain | None = None) -> bool:
        return all(self.argument.contains(x, domain) for x in value.table) and all(
            self.result.contains(y, domain) for y in value.values
        )

    def _arguments(self, domain: Domain) -> list[Any] | None:
        """Every argument, if there are few."""
        with suppress(OutOfReach), metered(_LISTING_STEPS):
            if self.argument.is_finite:
                found = self.argument.values(domain, 0)
                return found if len(found) <= _LONGEST_WHOLE_TABLE else None
        return None

    def completed(self, table: Mapping[Any, Any], domain: Domain, otherwise: Any = None) -> Any:
        """A whole function that agrees with the table. Elsewhere it has the commonest value."""
        if otherwise is None:
            values = list(table.values()) or [
                self.result.draw(DrawContext(Dice(lambda k: 0), domain))
            ]
            otherwise = Counter(values).most_common(1)[0][0]
        if (arguments := self._arguments(domain)) is None:
            return Map(table, otherwise)
        return Map({x: table.get(x, otherwise) for x in arguments})

    def opened(self, domain: Domain, choose_value: Callable[[], Any]) -> OpenMap:
        """A function whose values are chosen as they are asked for."""
        steps = self.result.drawing_steps(len(domain)) // 2

        def at(x: Any) -> Any:
            if not self.argument.contains(x, domain):
                raise Undefined(f"a {self} has no value at {spell(x)}")
            spend(steps)
            return choose_value()

        return OpenMap(at, lambda table: self.completed(table, domain))

    def values(self, domain: Domain, level: int) -> list[Any]:
        def at_level(k: int) -> Iterator[Map[Any, Any]]:
            arguments, results = (part.values(domain, k) for part in self.parts)
            rest = results if not self.argument.is_finite else [None]
            for *row, otherwise in composite.choices([*[results] * len(arguments), rest]):
                spend(10 * len(row))
                yield Map(zip(arguments, row, strict=True), otherwise)

        return composite.by_level(level, at_level)

    def size(self, value: Any) -> int:
        return composite.size_of(self.result, value.values)

    def bound(self, v: str, level: int | None) -> str:
        return composite.bound_on(self.result, f"{v}(...)", level)

    def values_drawn(self, context: DrawContext) -> Callable[[], Any]:
        """Return a function that draws values. Half of the time it picks from at most three."""
        parts = context.for_parts()
        if parts.dice.one_in(2):
            return lambda: self.result.draw(parts)
        few = [self.result.draw(parts) for _ in range(parts.dice.between(1, 3))]
        return lambda: parts.dice.pick(few)

    def draw(self, context: DrawContext) -> Any:
        value, arguments = self.values_drawn(context), self._arguments(context.domain)
        if arguments is not None:
            return Map({x: value() for x in arguments})
        rows = range(context.dice.between(0, _MOST_DRAWN_ROWS))
        return Map({self.argument.draw(context.for_parts()): value() for _ in rows}, value())

    @property
    def extremes(self) -> Sequence[Shape]:
        def built(entry: Any, size: Size) -> Any:
            values = extremes.row(entry, len(size.domain))
            return Map(dict(zip(size.domain.points, values, strict=True)))

        if self.argument.sort.is_point and self.result.sort.is_number:
            return [partial(built, entry) for entry in composite.entries_of(self.result)]
        return super().extremes

    def nudged(self, context: DrawContext, value: Any) -> Any:
        if not value.table or context.dice.one_in(4):
            return None
        x, y = context.dice.pick(value.entries)
        moved = self.result.nudged(context, y)
        moved = self.result.draw(context) if moved is None else moved
        return Map(value.table | {x: moved}, value.otherwise)

    def simpler(self, value: Any) -> Iterator[Any]:
        if value.otherwise is not None:
            if value.table:
                yield Map({}, value.otherwise)
            for i in range(len(value.entries)):
                yield Map(value.entries[:i] + value.entries[i + 1 :], value.otherwise)
            yield from (Map(value.table, y) for y in self.result.simpler(value.otherwise))
        for x, y in value.entries:
            yield from (Map(value.table | {x: z}, value.otherwise) for z in self.result.simpler(y))

    def without(self, value: Any, gone: int, domain: Domain) -> Any:
        def remaining(part: Range, x: Any) -> Any:
            return next(iter(composite.each_without(part, [x], gone, domain)), None)

        table: dict[Any, Any] = {}
        for x, y in value.entries:
            row = remaining(self.argument, x), remaining(self.result, y)
            if row[0] is not None and row[1] is not None:
                table.setdefault(*row)
        otherwise = None if value.otherwise is None else remaining(self.result, value.otherwise)
        return self.completed(table, numbered(len(domain) - 1), otherwise)

    def unknowns(self, domain: Domain, size: int) -> list[Unknown]:
        return [self.unknown(domain, size)]

    def unknown(self, domain: Domain, level: int) -> Unknown:
        table = _UnknownTable(self, domain, level)
        return Unknown(SymMap(table.at, table.arguments), table.read, table.constraint)

    def record(self, value: Any, domain: Domain | None) -> Any:
        return _record(value, self.argument, self.result, domain)


class _UnknownTable:
    """An unknown value for each argument that is asked about. Equal arguments get equal values."""

    def __init__(self, maps: Maps, domain: Domain, level: int) -> None:
        self.maps, self.domain, self.level = maps, domain, level
        self.rows: dict[Any, Unknown] = {}
        self.agreements: list[Any] = []

    def at(self, require: Require, x: Any) -> Any:
        require(self.maps.argument.symbolic_contains(x, self.domain))
        if x not in self.rows:
            row = self.maps.result.unknown(self.domain, self.level)
            for other, known in self.rows.items():
                if (same := equal(x, other)) is not False:
                    self.agreements.append(sym.implication(same, equal(row.value, known.value)))
            self.rows[x] = row
        return self.rows[x].value

    def arguments(self) -> Sequence[Any]:
        if not self.maps.argument.is_finite:
            raise Unsupported("a comparison of functions that have infinitely many arguments")
        return self.maps.argument.values(self.domain, 0)

    def constraint(self) -> Any:
        return sym.every([*self.agreements, *(row.constraint() for row in self.rows.values())])

    def read(self, model: Any) -> Any:
        rows = {value_in(model, x): row.read(model) for x, row in self.rows.items()}
        inside = {x: y for x, y in rows.items() if self.maps.argument.contains(x, self.domain)}
        return self.maps.completed(inside, self.domain)


def maps(argument: Range, result: Range) -> Range:
    name, sort = f"Map[{argument}, {result}]", MapSort.of(argument.sort, result.sort)
    return Maps(name, sort, "function", parts=(argument, result))


CONSTRUCTORS = {"Map": maps}
