#!/usr/bin/env python3
"""Writes coefficients.h and bessel_coefficients.h, the math library's constants and polynomials.

Needs mpmath. Each polynomial has the lowest degree that meets its tolerance. It is fitted by
weighted least squares, reweighted towards the minimax fit (Lawson's method). The coefficients are
then rounded one at a time, lowest first, and the rest refitted to make up for each rounding.
"""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mpmath import mp  # type: ignore

mp.prec = 320
Number = Any
Function = Callable[[Number], Number]
FLOAT, DOUBLE = 24, 53  # Bits of precision.
SAMPLES = 120


@dataclass(frozen=True)
class Fit:
    """A polynomial in (x - center) that follows `function` from `low` to `high`."""

    name: str
    comment: str
    function: Function
    low: Number
    high: Number
    # Turns the polynomial's error into the result's relative error. By default they are the same.
    weight: Function | None = None
    # The largest relative error, in units of 2^-precision.
    tolerance: float = 0.15
    center: Number = 0
    # Makes the polynomial exact at its center, which keeps the relative error small at a zero.
    anchored: bool = False


def rounded(value: Number, precision: int) -> Number:
    with mp.workprec(precision):
        return +mp.mpf(value)


def least_squares(
    powers: list[list[Number]], values: list[Number], weights: list[Number], known: list[Number]
) -> list[Number]:
    """Completes the coefficients in `known`. `powers` goes up to twice the degree."""
    free = range(len(known), (len(powers) + 1) // 2)
    moments = [mp.fdot(weights, power) for power in powers]
    weighted = [weight * value for weight, value in zip(weights, values, strict=True)]
    matrix = [[moments[row + column] for column in free] for row in free]
    right = [mp.fdot(weighted, powers[row]) - mp.fdot(known, moments[row:]) for row in free]
    return known + list(mp.lu_solve(mp.matrix(matrix), mp.matrix(right)))


def solve(fit: Fit, precision: int) -> list[Number]:
    center = rounded(fit.center, precision)
    middle, radius = (mp.mpf(fit.high) + fit.low) / 2, (mp.mpf(fit.high) - fit.low) / 2
    points = [middle + radius * mp.cospi(mp.mpf(2 * i + 1) / (2 * SAMPLES)) for i in range(SAMPLES)]
    values = [fit.function(x) for x in points]
    scales = [
        abs(fit.weight(x) if fit.weight else 1 / y) for x, y in zip(points, values, strict=True)
    ]
    known = [fit.function(center)] if fit.anchored else []
    tolerance = fit.tolerance * mp.mpf(2) ** -precision

    for degree in range(1, 40):
        powers = [[(x - center) ** k for x in points] for k in range(2 * degree + 1)]
        weights = [scale**2 for scale in scales]
        for _ in range(6):
            terms = least_squares(powers, values, weights, known)
            errors = [
                abs(mp.fdot(terms, column) - value) * scale
                for column, value, scale in zip(
                    zip(*powers, strict=True), values, scales, strict=True
                )
            ]
            worst = max(errors)
            if worst > 10 * tolerance:
                break
            weights = [w * (0.05 + e / worst) for w, e in zip(weights, errors, strict=True)]
        if worst < tolerance:
            for count in range(1, degree + 1):
                done = [rounded(term, precision) for term in terms[:count]]
                terms = least_squares(powers, values, weights, done)
            return [rounded(term, precision) for term in terms]
    raise ValueError(f"{fit.name} does not converge")


def erfcx(x: Number) -> Number:
    return mp.exp(x * x) * mp.erfc(x)


def erfinv_of_log(w: Number) -> Number:
    """erfinv(x), where w = -log(1 - x^2)."""
    complement = mp.exp(-w) / (1 + mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda x: mp.log(mp.erfc(x) / complement), mp.sqrt(w))


def odd_series(name: str, function: Function, limit: Number, tolerance: float = 0.15) -> Fit:
    return Fit(
        name,
        f"{name.lower()}(x) = x + x^3 P(x^2), for |x| <= {float(limit):.3g}",
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        0,
        limit**2,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
        tolerance,
    )


def elementary_fits(precision: int) -> list[Fit]:
    single = precision == FLOAT
    exp_limit = mp.ln2 / 2 * 1.001
    angle_limit = mp.pi / 4 * (1.01 if single else 1.0001)  # Reduction may overshoot a little.
    return [
        Fit(
            "Exp",
            "exp(x) = 1 + x + x^2 P(x), for |x| <= log(2) / 2",
            lambda x: (mp.expm1(x) - x) / x**2,
            -exp_limit,
            exp_limit,
            lambda x: x**2 / mp.exp(x),
            0.11,
        ),
        Fit(
            "Log",
            "2 atanh(x) = 2 x + 2/3 x^3 + x^5 P(x^2), for |x| <= 0.172, with bits to spare for pow",
            lambda z: 2 * (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2,
            0,
            0.1716**2,
            lambda z: z**2 / 2,
            2**-10 if single else 2**-13,
        ),
        odd_series("Sin", mp.sin, angle_limit),
        Fit(
            "Cos",
            "cos(x) = 1 + x^2 P(x^2), for |x| <= pi / 4",
            lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
            0,
            angle_limit**2,
            lambda z: z / mp.cos(mp.sqrt(z)),
        ),
        odd_series("Asin", mp.asin, 0.5),
        odd_series("Atan", mp.atan, 0.5),
        odd_series("Sinh", mp.sinh, 1, 0.5),
        odd_series("Tanh", mp.tanh, 1),
    ]


def error_function_fits(precision: int) -> list[Fit]:
    single = precision == FLOAT

    def scaled_erfcx(t: Number) -> Number:
        x = 3 * (1 + t) / (1 - t)
        return ((1 + 2 * x) * erfcx(x) - 1) * 2 / (1 + t)

    def erfinv_tail(name: str, low: float, high: float) -> Fit:
        return Fit(
            name,
            f"erfinv(x) = s + P(s), where s = sqrt(-log(1 - x^2)), from s = {low}",
            lambda s: erfinv_of_log(s * s) - s,
            low,
            high,
            lambda s: 1 / s,
            0.3,
            center=round((low + high) / 2),
        )

    return [
        Fit(
            "Erf",
            "erf(x) = x + x P(x^2), for |x| <= 1",
            lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
            0,
            1,
            lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
            0.5,
        ),
        Fit(
            "ErfTail",
            "erf(x) = 1 - 2^P(x), from x = 1 to where erf rounds to 1",
            lambda x: mp.log(mp.erfc(x), 2),
            1,
            4 if single else 6,
            lambda x: mp.erfc(x) + mp.mpf(2) ** (8 - precision),
            0.3,
            center=1,
        ),
        Fit(
            "Erfcx",
            "(1 + 2 x) erfcx(x) = 1 + u P(2 u - 1), where u = x / (x + 3) and x >= 0",
            scaled_erfcx,
            -1,
            1,
            lambda t: (1 + t) / 2,
            0.3,
        ),
        Fit(
            "Erfinv",
            "erfinv(x) = x + x P(w), where w = -log(1 - x^2) <= 5",
            lambda w: erfinv_of_log(w) / mp.sqrt(-mp.expm1(-w)) - 1,
            0,
            5,
            lambda w: 1 / (1 + w / 4),
            0.4,
            center=0 if single else 2,
        ),
        erfinv_tail("ErfinvTail", 2.2, 4),
        erfinv_tail("ErfinvFarTail", 4, 8),
        erfinv_tail("ErfinvFarthestTail", 8, 10.3 if single else 27.3),
    ]


def gamma_fits() -> list[Fit]:
    def stirling(z: Number) -> Number:
        x = 1 / mp.sqrt(z)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    near_zero = Fit("", "", mp.loggamma, 0, 0, tolerance=0.4, anchored=True)
    return [
        Fit(
            "Stirling",
            "lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(1 / x^2) / x, for x >= 3",
            stirling,
            0,
            mp.mpf(1) / 9,
            mp.sqrt,
            0.05,
        ),
        replace(
            near_zero,
            name="LgammaNearOne",
            comment="lgamma(1 + x), from -0.3 to 0.7",
            function=lambda x: mp.loggamma(1 + x),
            low=-0.3,
            high=0.7,
        ),
        replace(
            near_zero,
            name="LgammaNearTwo",
            comment="lgamma(2 + x), from -0.5 to 1",
            function=lambda x: mp.loggamma(2 + x),
            low=-0.5,
            high=1,
        ),
    ]


def log_fit() -> Fit:
    return Fit(
        "Log1p",
        "log(1 + x) = x + x^2 P(x), from sqrt(1/2) - 1 to sqrt(2) - 1",
        lambda x: (mp.log1p(x) - x) / x**2,
        mp.sqrt(0.5) - 1,
        mp.sqrt(2) - 1,
        lambda x: x**2 / mp.log1p(x),
    )


def bessel_pieces(name: str, function: Function, edges: list[float]) -> list[Fit]:
    """One polynomial between each pair of edges, centered on the function's zero if it has one."""
    fits = []
    for index in range(len(edges) - 1):
        low, high = edges[index : index + 2]
        center = (low + high) / 2 if low > 0 else 0
        if function(low) * function(high) < 0:
            center = mp.findroot(function, center)
        comment = f"{name}(x), from {low} to {high}"
        fits.append(
            Fit(f"{name}Piece{index}", comment, function, low, high, None, 0.5, center, True)
        )
    return fits


def bessel_order_fits(order: int) -> list[Fit]:
    def hankel(z: Number) -> Number:
        x = 1 / mp.sqrt(z)
        phase = x - (2 * order + 1) * mp.pi / 4
        return mp.hankel1(order, x) * mp.expj(-phase) * mp.sqrt(mp.pi * x / 2)

    def regular_part(z: Number) -> Number:
        x = mp.sqrt(z)
        singular = 2 / mp.pi * (mp.log(x) * mp.besselj(order, x) - order / x)
        return (mp.bessely(order, x) - singular) / x**order

    far = mp.mpf(1) / 64
    return [
        Fit(
            f"Y{order}Regular",
            f"Y{order}(x) less its singular terms = x^{order} P(x^2), near 0",
            regular_part,
            0,
            1.69 if order else 0.25,
            lambda _: 1,
        ),
        Fit(
            f"Hankel{order}P",
            f"Hankel's P{order}(x) = P(1 / x^2), for x >= 8",
            lambda z: hankel(z).real,
            0,
            far,
            None,
            1,
        ),
        Fit(
            f"Hankel{order}Q",
            f"Hankel's Q{order}(x) = P(1 / x^2) / x, for x >= 8",
            lambda z: hankel(z).imag / mp.sqrt(z),
            0,
            far,
            mp.sqrt,
            1,
        ),
        Fit(
            f"I{order}Near",
            f"I{order}(x) = x^{order} P(x^2), for |x| <= 8",
            lambda z: mp.besseli(order, mp.sqrt(z)) / mp.sqrt(z) ** order,
            0,
            64,
        ),
        Fit(
            f"I{order}Far",
            f"I{order}(x) = exp(x) P(1 / x) / sqrt(x), for x >= 8",
            lambda t: mp.besseli(order, 1 / t) * mp.exp(-1 / t) / mp.sqrt(t),
            0,
            0.125,
            None,
            0.5,
            0.0625,
        ),
    ]


def bessel_fits() -> list[Fit]:
    return [
        *bessel_pieces("J0", mp.j0, [0, 1.5, 4, 7, 8]),
        *bessel_pieces("J1", mp.j1, [0, 2.4, 5.4, 8]),
        *bessel_pieces("Y0", lambda x: mp.bessely(0, x), [0.5, 1.3, 2.6, 5.4, 8]),
        *bessel_pieces("Y1", lambda x: mp.bessely(1, x), [1.3, 3.3, 6.8, 8]),
        *bessel_order_fits(0),
        *bessel_order_fits(1),
    ]


def literal(value: Number, precision: int) -> str:
    value = float(rounded(value, precision))
    return f"{value:.8e}F" if precision == FLOAT else f"{value:.16e}"


def listed(values: list[Number], precision: int) -> str:
    return "{" + ", ".join(literal(value, precision) for value in values) + "}"


def polynomial(fit: Fit, precision: int) -> str:
    terms = listed(solve(fit, precision), precision)
    return f"Polynomial{{{literal(fit.center, precision)}, {terms}}}"


def wrapped(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8)


def for_both(name: str, single: str, double: str) -> str:
    opening = f"template <class Real>\nconstexpr auto k{name} = forType<Real>("
    return f"{opening}\n{wrapped(single + ',')}\n{wrapped(double + ');')}\n"


def for_one(fit: Fit, precision: int) -> str:
    text = wrapped(polynomial(fit, precision) + ";")
    return f"// {fit.comment}\nconstexpr auto k{fit.name} =\n{text}\n"


def split(value: Number, precision: int, count: int) -> list[Number]:
    parts: list[Number] = []
    for _ in range(count):
        parts.append(rounded(value - sum(parts), precision))
    return parts


def constants() -> list[str]:
    values = {
        "Pi": mp.pi,
        "TwoOverPi": 2 / mp.pi,
        "Ln2": mp.ln2,
        "Ln10": mp.ln10,
        "Log2E": 1 / mp.ln2,
        "Log10E": 1 / mp.ln10,
        "Log10Of2": mp.ln2 / mp.ln10,
        "Sqrt2": mp.sqrt(2),
        "TwoThirds": mp.mpf(2) / 3,
        "LnSqrtTwoPiOverE": mp.log(2 * mp.pi / mp.e) / 2,
    }
    texts = [
        for_both(name, *(f"Wide{listed(split(value, p, 2), p)}" for p in (FLOAT, DOUBLE)))
        for name, value in values.items()
    ]
    third = (literal(split(mp.pi, p, 3)[2], p) for p in (FLOAT, DOUBLE))
    texts.append("// What remains of pi after both parts of kPi.\n" + for_both("PiRest", *third))
    with mp.workprec(1400):
        words = [f"{int(mp.ldexp(2 / mp.pi, 64 * i)) % 2**64:#018x}" for i in range(20)]
    texts.append(
        "// The bits of 2 / pi. The first word is its integer part.\n"
        f"constexpr unsigned long long kTwoOverPiBits[] = {{\n{wrapped(', '.join(words) + '};')}\n"
    )
    return texts


def write(name: str, subject: str, parts: list[str]) -> None:
    opening = (
        f"// {subject} Written by fit_coefficients.py; do not edit.\n#pragma once\n\n"
        '#include "devicelib/polynomial.h"\n#include "devicelib/wide.h"\n\n'
        "// clang-format off\nnamespace heddle::devicelib {\n"
    )
    closing = "}  // namespace heddle::devicelib\n// clang-format on\n"
    Path(__file__).with_name(name).write_text("\n".join([opening, *parts, closing]))


def main() -> None:
    parts = [*constants(), for_one(log_fit(), FLOAT)]
    fits = (elementary_fits(p) + error_function_fits(p) + gamma_fits() for p in (FLOAT, DOUBLE))
    for single, double in zip(*fits, strict=True):
        both = for_both(single.name, polynomial(single, FLOAT), polynomial(double, DOUBLE))
        parts.append(f"// {single.comment}\n{both}")
    write("coefficients.h", "The math library's constants and polynomials.", parts)
    bessel = [for_one(fit, DOUBLE) for fit in bessel_fits()]
    write("bessel_coefficients.h", "The Bessel functions' polynomials.", bessel)


if __name__ == "__main__":
    main()
