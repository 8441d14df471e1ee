"""pi, the sine and the cosine, as closed forms."""

from fractions import Fraction
from functools import partial

from shatterproof.values import forms
from shatterproof.values.forms import AtomKind, Form

PI = forms.atom(AtomKind.PI, None)
((_PI_MONOMIAL, _),) = PI

# The squares of the sines of these multiples of pi, which are the angles of school geometry.
_SQUARED_SINES = {
    Fraction(0): Fraction(0),
    Fraction(1, 6): Fraction(1, 4),
    Fraction(1, 4): Fraction(1, 2),
    Fraction(1, 3): Fraction(3, 4),
}


def sin(x: Form) -> Form:
    """The angle is first reduced by the symmetries of the sine, so that equal values cancel."""
    turns = dict(x).get(_PI_MONOMIAL, Fraction(0))
    rest = forms.add(x, forms.scale(PI, -turns))
    if forms.sign(rest) < 0:
        return forms.scale(sin(forms.scale(x, -1)), -1)
    quarters, left = divmod(turns, Fraction(1, 2))
    is_cosine, direction = quarters % 2 == 1, -1 if quarters % 4 >= 2 else 1
    if not rest and left in _SQUARED_SINES:
        square = 1 - _SQUARED_SINES[left] if is_cosine else _SQUARED_SINES[left]
        root = forms.power(forms.constant(square), Fraction(1, 2)) if square else rest
        return forms.scale(root, direction)
    angle = forms.add(rest, forms.scale(PI, left))
    kind = AtomKind.COS if is_cosine else AtomKind.SIN
    # An atom is positive, so the sign is kept outside it.
    sign = forms.certain_sign(partial(forms.trigonometric_ball, kind, angle), len(angle))
    return forms.scale(forms.atom(kind, angle), direction * sign)


def cos(x: Form) -> Form:
    return sin(forms.add(x, forms.scale(PI, Fraction(1, 2))))
