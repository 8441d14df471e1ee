"""The ways in which a computation can end without a value."""


class ShatterproofError(Exception):
    """An error whose message is meant for the user, without a traceback."""


class InputError(ShatterproofError, ValueError):
    """The input is malformed, ill-sorted or past a stated limit."""


class Undefined(ShatterproofError, ArithmeticError):
    """The term has no value: a zero divisor, the logarithm of 0, an empty maximum."""


class NotAPoint(InputError, Undefined):
    """A value was asked about a point outside its domain."""


class Undecided(ShatterproofError, ArithmeticError):
    """The term has a value, but certified bounds could not settle a comparison in it."""


class OpenQuantifier(Undecided):
    """A quantifier over infinitely many values was settled neither by a value nor by z3."""


class OutOfReach(ShatterproofError):
    """The computation would take more steps or memory than it is allowed."""


class TooLarge(OutOfReach):
    """A number is past the limit on size, which no budget lifts."""
