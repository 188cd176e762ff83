//! Means and covariances of weighted rows of numbers and tails.

use std::{collections::BTreeMap, rc::Rc};

use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use crate::{
    dist::{chain::Moments, words::Sum},
    eval::{
        context::Context,
        stop::Result,
        value::{Open, Term, Value, add_terms, covariance},
    },
    number::{
        Rational,
        fraction::{plus, ratio, times},
    },
};

/// A sum of weighted fractions, kept by denominator so that it takes no GCD until the end.
#[derive(Default)]
pub struct WeightedSum {
    /// The part that fits a machine number.
    small: i128,
    /// Products of long weights and small values: those above 0, and those below.
    long: [Sum; 2],
    whole: IBig,
    fractions: BTreeMap<IBig, IBig>,
}

impl WeightedSum {
    #[inline]
    pub fn add_whole(&mut self, value: i128, weight: &UBig) {
        let product = i64::try_from(value)
            .ok()
            .zip(u64::try_from(weight).ok())
            .map(|(value, weight)| i128::from(value) * i128::from(weight));
        match product.and_then(|product| self.small.checked_add(product)) {
            Some(sum) => self.small = sum,
            None => {
                let size = UBig::from(value.unsigned_abs());
                self.long[usize::from(value < 0)].add_product(weight.as_words(), size.as_words());
            }
        }
    }

    pub fn add(&mut self, value: &Rational, weight: &UBig) {
        let sum = if value.is_integer() {
            &mut self.whole
        } else {
            self.fractions.entry(value.denom().clone()).or_default()
        };
        *sum += value.numer() * weight;
    }

    pub fn over(self, total: &UBig, context: &Context) -> Result<Rational> {
        if self.long.iter().all(Sum::is_zero) && self.fractions.is_empty() {
            context.spend_on_division(total.as_words().len())?;
            return Ok(ratio(self.whole + self.small, total.clone().into()));
        }
        let [above, below] = self.long.map(|sum| IBig::from(sum.to_number()));
        let mut sum = Rational::from_integer(self.whole + self.small + above - below);
        for (denominator, numerator) in self.fractions {
            context.spend_on_division(sum.denom().max(&denominator).as_sign_words().1.len())?;
            sum = plus(&sum, &ratio(numerator, denominator));
        }
        context.spend_on_division(total.as_words().len())?;
        Ok(times(
            &sum,
            &Rational::new_raw(IBig::ONE, total.clone().into()),
        ))
    }
}

/// The weighted mean of exact numbers and tails, if every tail's is known.
pub fn mean<'a>(
    context: &Context,
    entries: impl Iterator<Item = (&'a Value, &'a UBig)>,
    total: &UBig,
) -> Result<Option<Rational>> {
    let mut sum = WeightedSum::default();
    for (value, weight) in entries {
        context.spend_on(weight)?;
        match (value.small(), mean_of(value)) {
            (Some(whole), _) => sum.add_whole(whole.into(), weight),
            (_, Some(mean)) if weight == total => return Ok(Some(mean.clone())),
            (_, Some(mean)) => sum.add(mean, weight),
            _ => return Ok(None),
        }
    }
    sum.over(total, context).map(Some)
}

/// The weighted mean of the products of pairs, if every tail's variance is known.
pub fn mean_product<'a>(
    context: &Context,
    entries: impl Iterator<Item = (&'a Value, &'a Value, &'a UBig)>,
    total: &UBig,
) -> Result<Option<Rational>> {
    let mut sum = WeightedSum::default();
    for (left, right, weight) in entries {
        context.spend_on(weight)?;
        if let (Some(a), Some(b)) = (left.small(), right.small()) {
            sum.add_whole(i128::from(a) * i128::from(b), weight);
            continue;
        }
        let (a, b) = (context.open(left)?, context.open(right)?);
        let (Some(covariance), Some(a), Some(b)) = (a.covariance(&b), &a.mean, &b.mean) else {
            return Ok(None);
        };
        context.spend_on_division(a.denom().as_sign_words().1.len() + 8)?;
        sum.add(&plus(&times(a, b), &covariance), weight);
    }
    sum.over(total, context).map(Some)
}

fn mean_of(value: &Value) -> Option<&Rational> {
    match value {
        Value::Fraction(fraction) => Some(fraction),
        Value::Open(open) => open.mean.as_ref(),
        _ => None,
    }
}

impl Context<'_> {
    /// One row of tails that stands for a mixture of rows of exact numbers and tails.
    ///
    /// Each column keeps its average share of the terms that the rows hold, and so its covariance
    /// with tails elsewhere. What that leaves unexplained becomes new terms.
    pub fn blend(&self, rows: &[(&[Value], &UBig)]) -> Result<Vec<Open>> {
        let width = rows.first().map_or(0, |(row, _)| row.len());
        let total: UBig = rows.iter().map(|&(_, weight)| weight).sum();
        let column = |place: usize| rows.iter().map(move |&(row, weight)| (&row[place], weight));
        let number = |bound: &Value| bound.small().map_or_else(|| bound.clone(), Value::Whole);
        let wanted = self.depth.get().moments;
        let mut blended = Vec::with_capacity(width);
        for place in 0..width {
            let low = column(place)
                .map(|(value, _)| value.low())
                .min()
                .flatten()
                .map(number);
            let highs: Option<Vec<_>> = column(place).map(|(value, _)| value.high()).collect();
            let mut open = Open::between(
                low,
                highs.and_then(|highs| highs.into_iter().max()).map(number),
            );
            if wanted >= Moments::Mean {
                open.mean = mean(self, column(place), &total)?;
            }
            if wanted == Moments::Variance && open.mean.is_some() {
                open.terms = self.average_terms(column(place), &total)?;
            }
            blended.push(open);
        }
        let known: Vec<usize> = (0..width)
            .filter(|&place| blended[place].terms.is_some())
            .collect();
        let mut unexplained = Vec::new();
        for (count, &a) in known.iter().enumerate() {
            let mut row = Vec::new();
            for &b in &known[..=count] {
                let pairs = rows.iter().map(|&(row, weight)| (&row[a], &row[b], weight));
                let product = mean_product(self, pairs, &total)?.unwrap_or_default();
                let [x, y] = [a, b].map(|place| blended[place].mean.clone().unwrap_or_default());
                row.push(
                    product
                        - times(&x, &y)
                        - blended[a].covariance(&blended[b]).unwrap_or_default(),
                );
            }
            unexplained.push(row);
        }
        for (place, fresh) in known.into_iter().zip(self.new_terms(&unexplained)) {
            blended[place].terms = blended[place]
                .terms
                .as_ref()
                .map(|terms| add_terms(terms, &fresh));
        }
        Ok(blended)
    }

    fn average_terms<'a>(
        &self,
        column: impl Iterator<Item = (&'a Value, &'a UBig)>,
        total: &UBig,
    ) -> Result<Option<Vec<Term>>> {
        let mut sums: BTreeMap<u64, (WeightedSum, Rc<Rational>)> = BTreeMap::new();
        for (value, weight) in column {
            let Value::Open(open) = value else { continue };
            let Some(terms) = &open.terms else {
                return Ok(None);
            };
            for term in terms
                .iter()
                .filter(|term| term.identity < self.private_from.get())
            {
                let (sum, _) = sums
                    .entry(term.identity)
                    .or_insert_with(|| (WeightedSum::default(), term.variance.clone()));
                sum.add(&term.factor, weight);
            }
        }
        let mut terms = Vec::new();
        for (identity, (sum, variance)) in sums {
            terms.push(Term {
                identity,
                factor: sum.over(total, self)?,
                variance,
            });
        }
        terms.retain(|term| !term.factor.is_zero());
        Ok(Some(terms))
    }

    /// New terms for tails with these covariances, of which the lower triangle is read. This is
    /// the LDLᵀ factoring, which needs no square root.
    pub fn new_terms(&self, covariances: &[Vec<Rational>]) -> Vec<Vec<Term>> {
        let mut tails: Vec<Vec<Term>> = vec![Vec::new(); covariances.len()];
        for pivot in 0..tails.len() {
            let left = |tails: &[Vec<Term>], row: usize| {
                plus(
                    &covariances[row][pivot],
                    &-covariance(&tails[row], &tails[pivot]),
                )
            };
            let variance = Rc::new(left(&tails, pivot));
            if variance.is_zero() {
                continue;
            }
            let identity = self.new_identity();
            for row in (pivot..tails.len()).rev() {
                let factor = if row == pivot {
                    Rational::one()
                } else {
                    times(&left(&tails, row), &variance.recip())
                };
                if !factor.is_zero() {
                    tails[row].push(Term {
                        identity,
                        factor,
                        variance: variance.clone(),
                    });
                }
            }
        }
        tails
    }
}
