"""@definition: a quantity of the language that is also an ordinary Python function."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from pickle import PicklingError
from typing import Any, Generic, TypeVar, overload

from shatterproof.core.definitions import Definition, Parameter
from shatterproof.core.interpreter import Interpreter
from shatterproof.core.terms import constant
from shatterproof.language.bodies import Body
from shatterproof.language.modules import module_at
from shatterproof.operators import build
from shatterproof.sorts import Sort, holds_naturals, join, points_in, sort_of
from shatterproof.values.draws import Reliance
from shatterproof.values.errors import InputError, ShatterproofError
from shatterproof.values.numbers import guarded, negative_member
from shatterproof.values.spelling import spell
from shatterproof.values.structures import Structure, frozen
from shatterproof.values.work import metered, spend

R = TypeVar("R", covariant=True)
_PYTHON_CALL_STEPS = 30


class Quantity(Definition, Generic[R]):
    """A definition that Python can call. A call runs its fast path or interprets its body."""

    def __init__(self, function: Callable[..., R], *, primitive: bool, **options: Any) -> None:
        # The source is read on first use, which keeps `import shatterproof` quick.
        self._function = function
        self.name, docstring = function.__name__, inspect.getdoc(function) or ""
        self.doc = docstring.partition("\n\n>>>")[0]  # its examples are for Python's help alone
        self.read_body = None if primitive else lambda: Body(function).term(self)
        vars(self).update(options)
        self.__name__, self.__doc__, self.__wrapped__ = self.name, docstring, function
        self.__module__ = function.__module__

    @cached_property
    def _header(self) -> Body:
        return Body(self._function)

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:  # type: ignore[override]
        return self._header.parameters()

    @cached_property
    def result(self) -> Sort:  # type: ignore[override]
        return self._header.result()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as a reference to the module that declares it."""
        function = self._function
        if function.__globals__.get(function.__qualname__) is not self:
            raise PicklingError(f"{self.name} is not defined at the top of a module")
        return _declared, (function.__module__, function.__code__.co_filename, function.__name__)

    def __call__(self, *args: Any, **named: Any) -> R:
        if named:
            args = inspect.signature(self._function).bind(*args, **named).args
        home = next((arg.domain for arg in args if isinstance(arg, Structure)), None)
        with metered():
            term = build.call(self, [constant(frozen(arg)) for arg in args])
            value: R = guarded(_interpreter_factory()().evaluate(term, domain=home))
        return value


@cache
def _interpreter_factory() -> Callable[[], Interpreter]:
    """Return the maker of the interpreter that `evaluate` uses, which has all the shortcuts.

    The vocabulary is built on this module, so it is imported by name, when it is first needed.
    """
    make: Callable[[], Interpreter] = import_module("shatterproof.vocabulary").interpreter
    return make


def _declared(module: str, file: str, name: str) -> Any:
    return getattr(module_at(module, file), name)


@overload
def definition(function: Callable[..., R], /) -> Quantity[R]: ...
@overload
def definition(
    *,
    fast: Callable[..., Any] | None = None,
    python: bool = False,
    ignores_order: bool = False,
    new_domain: bool = False,
) -> Callable[[Callable[..., R]], Quantity[R]]: ...
def definition(
    function: Callable[..., Any] | None = None,
    /,
    *,
    fast: Callable[..., Any] | None = None,
    python: bool = False,
    ignores_order: bool = False,
    new_domain: bool = False,
) -> Any:
    """Define a quantity. Its body is its specification, its z3 encoding and its text.

    `fast` is a Python function that gives the same value sooner. With `python=True` the body itself
    is plain Python: it is sampled and enumerated, but z3 and proofs cannot see inside.
    `ignores_order` promises that the order of a sample does not matter, and `new_domain` says that
    the result lives on other points than the arguments.

    >>> @definition
    ... def spare(H: Class) -> int:
    ...     return size(H) - 2 ** vc(H)
    >>> spare(intervals(3))
    3
    """

    def decorate(f: Callable[..., Any]) -> Quantity[Any]:
        reliance = Reliance.COUNTS if ignores_order else None
        quantity = Quantity(f, primitive=python, reliance=reliance, new_domain=new_domain)
        if outside := (f if python else fast):
            quantity.run = _guarding(outside, quantity)
        return quantity

    return decorate(function) if function else decorate


def builtin(**options: Any) -> Callable[[Callable[..., R]], Quantity[R]]:
    """Like `definition`, for the vocabulary. Its fast path is exact and counts its own steps."""
    return lambda function: Quantity(function, primitive=False, **options)


def primitive(**options: Any) -> Callable[[Callable[..., R]], Quantity[R]]:
    """A quantity of the vocabulary that has no body in the language."""
    return lambda function: Quantity(function, primitive=True, run=function, **options)


def _guarding(function: Callable[..., Any], quantity: Definition) -> Callable[..., Any]:
    """Wrap a user's function, to refuse floats and to check the sort of its result."""

    def run(*args: Any) -> Any:
        spend(_PYTHON_CALL_STEPS)
        try:
            value = frozen(function(*map(guarded, args)))
            sort = sort_of(value)
        except ShatterproofError as error:
            if isinstance(error, InputError):
                raise InputError(f"in {quantity.name}: {error}") from error
            raise
        except Exception as error:
            call = f"{quantity.name}({', '.join(map(spell, args))})"
            raise InputError(f"{call} raised {type(error).__name__}: {error}") from error
        result = quantity.result
        if result.is_number:
            fits = join(sort, result) == result
        else:
            fits = points_in(result, sort) is not None
        if not fits or (holds_naturals(result) and negative_member(value) is not None):
            raise InputError(f"{quantity.name} returned {spell(value)}, which is not {result.noun}")
        return value

    return run
