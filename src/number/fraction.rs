//! Arithmetic on fractions that takes no more greatest common divisors than it must.

use dashu_int::{IBig, UBig};
use num_integer::Integer;
use num_traits::Zero;

use super::Rational;

/// `a + b`, without the GCD that `Ratio` takes even to add a whole number.
pub fn plus(a: &Rational, b: &Rational) -> Rational {
    match (a.is_integer(), b.is_integer()) {
        (true, _) => Rational::new_raw(a.numer() * b.denom() + b.numer(), b.denom().clone()),
        (_, true) => plus(b, a),
        _ => a + b,
    }
}

/// `a * b`, without needless GCDs.
pub fn times(a: &Rational, b: &Rational) -> Rational {
    if a.is_zero() || b.is_zero() {
        return Rational::zero();
    }
    let (left, right) = (
        ratio(a.numer().clone(), b.denom().clone()),
        ratio(b.numer().clone(), a.denom().clone()),
    );
    Rational::new_raw(left.numer() * right.numer(), left.denom() * right.denom())
}

/// In lowest terms.
pub fn ratio(numerator: IBig, denominator: IBig) -> Rational {
    if denominator.is_one() {
        Rational::from_integer(numerator)
    } else if let (Ok(above), Ok(below @ 1..)) =
        (i64::try_from(&numerator), i64::try_from(&denominator))
    {
        let common = above.gcd(&below);
        Rational::new_raw((above / common).into(), (below / common).into())
    } else {
        Rational::new(numerator, denominator)
    }
}

/// A weight as a share of a total.
pub fn share(weight: &UBig, total: &UBig) -> Rational {
    ratio(weight.clone().into(), total.clone().into())
}
