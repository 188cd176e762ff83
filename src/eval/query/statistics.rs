//! Means, variances, chances and quantiles of a distribution that may have tails and unexplored plays.

use dashu_int::{IBig, UBig};
use itertools::Itertools;

use super::Verdict;
use crate::{
    dist::integers::log2,
    eval::{
        evaluator::Evaluator,
        operators::moments,
        stop::{Result, error_with},
        value::{Holds, Outcome, Spread, Value, all_fields, mass},
    },
    number::{
        self, Rational,
        fraction::{plus, share, times},
    },
};

/// About the power of ten of a chance, and never below it.
pub fn doubt(weight: &UBig, total: &UBig) -> f64 {
    if weight.is_zero() {
        return f64::NEG_INFINITY;
    }
    (log2(weight) - log2(total)) * std::f64::consts::LOG10_2
}

fn rough(figure: f64, doubt: f64) -> Verdict<Value> {
    Verdict::Rough {
        value: Value::approximate(figure).ok(),
        figures: vec![figure],
        doubt,
    }
}

impl Evaluator<'_> {
    /// A tail with two ends is finite, so the query holds out until it is listed.
    pub fn insist_on(&self, value: &Value) {
        value.visit(Holds::OPEN, &mut |tail| {
            drop(tail.low().and(tail.high()).map(|_| self.unsettled_by(tail)))
        });
    }

    pub fn mean(&self, spread: &Spread) -> Result<Verdict<Value>> {
        self.moment(spread, false)
    }

    pub fn variance(&self, spread: &Spread) -> Result<Verdict<Value>> {
        self.moment(spread, true)
    }

    fn moment(&self, spread: &Spread, second: bool) -> Result<Verdict<Value>> {
        if spread.all_whole && spread.is_complete() {
            let (outcomes, total) = (spread.outcomes.iter(), &spread.total);
            let mean = match spread.mean.get() {
                Some(mean) => mean,
                None => {
                    let mean = self.exact_mean(outcomes.clone(), total)?;
                    spread.mean.get_or_init(|| Value::exact(mean))
                }
            };
            return Ok(Verdict::Exact(
                match second.then(|| mean.rational()).flatten() {
                    Some(mean) => Value::exact(self.exact_variance(outcomes, total, &mean)?),
                    None => mean.clone(),
                },
            ));
        }
        if spread.values().any(|value| !value.keys().is_empty()) {
            return self.moment_by_field(spread, second);
        }
        let mut rounded = false;
        for value in spread.values() {
            rounded |= matches!(value, Value::Approximate(_));
            self.expect_number(value)?;
        }
        let has_moment = |(value, _): &&Outcome| match value {
            Value::Open(open) => open.mean.is_some() && (!second || open.terms.is_some()),
            _ => true,
        };
        let known = || spread.outcomes.iter().filter(has_moment);
        let weight: UBig = known().map(|(_, weight)| weight).sum();
        let doubt = doubt(&(&spread.total - &weight), &spread.total);
        spread
            .outcomes
            .iter()
            .filter(|outcome| !has_moment(outcome))
            .for_each(|(tail, _)| self.insist_on(tail));
        if weight.is_zero() {
            return Ok(Verdict::deeper(doubt));
        }
        let figure = if rounded {
            rounded_moment(known(), &weight, second)
        } else {
            let mut moment = self.exact_mean(known(), &weight)?;
            if second {
                moment = self.exact_variance(known(), &weight, &moment)?;
            }
            if weight == spread.total {
                return Ok(Verdict::Exact(Value::exact(moment)));
            }
            number::to_f64(&moment)
        };
        Ok(if weight == spread.total {
            Verdict::Exact(Value::approximate(figure)?)
        } else {
            rough(figure, doubt)
        })
    }

    /// For exact numbers, and tails that know their moments.
    fn exact_mean<'o>(
        &self,
        outcomes: impl Iterator<Item = &'o Outcome>,
        total: &UBig,
    ) -> Result<Rational> {
        let entries = outcomes.map(|(value, weight)| (value, weight));
        Ok(moments::mean(self, entries, total)?.unwrap_or_default())
    }

    fn exact_variance<'o>(
        &self,
        outcomes: impl Iterator<Item = &'o Outcome>,
        total: &UBig,
        mean: &Rational,
    ) -> Result<Rational> {
        let squares = outcomes.map(|(value, weight)| (value, value, weight));
        let square = moments::mean_product(self, squares, total)?.unwrap_or_default();
        Ok(plus(&square, &-times(mean, mean)))
    }

    fn moment_by_field(&self, spread: &Spread, second: bool) -> Result<Verdict<Value>> {
        let (mut fields, mut all_figures, mut most_doubt) = (Some(Vec::new()), Vec::new(), None);
        for field in all_fields(spread.values()) {
            let parts = spread.outcomes.iter().map(|(record, weight)| {
                self.field(record, field).map(|part| (part, weight.clone()))
            });
            let value = match self.moment(
                &Spread::new(parts.try_collect()?, spread.total.clone()),
                second,
            )? {
                Verdict::Exact(value) => Some(value),
                Verdict::Rough {
                    value,
                    figures,
                    doubt,
                } => {
                    all_figures.extend(figures);
                    most_doubt = Some(doubt.max(most_doubt.unwrap_or(doubt)));
                    value
                }
            };
            fields = fields.zip(value).map(|(mut fields, value)| {
                fields.push((field, value));
                fields
            });
        }
        let value = fields.map(Value::record);
        Ok(match (value, most_doubt) {
            (Some(value), None) => Verdict::Exact(value),
            (value, doubt) => Verdict::Rough {
                value,
                figures: all_figures,
                doubt: doubt.unwrap_or(0.0),
            },
        })
    }

    pub(super) fn chance(&self, spread: &Spread) -> Result<Verdict<Value>> {
        let mut yes = UBig::ZERO;
        for (truth, weight) in &spread.outcomes {
            if self.expect_truth(truth)? {
                yes += weight;
            }
        }
        let unexplored = &spread.total - spread.mass();
        self.spend_on_division(spread.total.as_words().len())?;
        Ok(match unexplored.is_zero() {
            true => Verdict::Exact(Value::exact(share(&yes, &spread.total))),
            false => rough(
                number::quotient_to_f64(&yes, &spread.total),
                doubt(&unexplored, &spread.total),
            ),
        })
    }

    pub(super) fn outcomes(&self, spread: &Spread) -> Result<Verdict<Value>> {
        let endless = spread.faces().is_endless();
        // At the first horizon, even a finite result may look endless.
        if endless && self.depth.get().horizon > 0 && self.trace.borrow().gap == 0 {
            return Err(error_with(
                "this has endlessly many outcomes",
                "Put a `cap` on it first, as in `outcomes(d6! cap 20)`.",
            ));
        }
        self.insist_on(spread.faces());
        let known = spread
            .outcomes
            .iter()
            .filter(|(value, _)| !value.holds().any(Holds::OPEN));
        let unknown = &spread.total - known.map(|(_, weight)| weight).sum::<UBig>();
        Ok(if unknown.is_zero() {
            Verdict::Exact(spread.faces().clone())
        } else {
            Verdict::deeper(doubt(&unknown, &spread.total))
        })
    }

    /// An outcome is the quantile if the chance of anything less cannot reach `chance`, while that
    /// of it or less must.
    pub(super) fn quantile(&self, spread: &Spread, chance: &Rational) -> Result<Verdict<Value>> {
        spread
            .values()
            .try_for_each(|value| self.expect_rankable(value))?;
        let (known, tails) = spread.outcomes.split_at(
            spread
                .outcomes
                .partition_point(|(value, _)| !matches!(value, Value::Open(_))),
        );
        let unexplored = &spread.total - spread.mass();
        let doubt = doubt(&(&unexplored + mass(tails)), &spread.total);
        let target = chance.numer() * &spread.total;
        let reaches =
            |weight: UBig| !weight.is_zero() && IBig::from(weight) * chance.denom() >= target;
        let tails_where = |test: &dyn Fn(&Value) -> bool| {
            tails
                .iter()
                .filter(|(tail, _)| test(tail))
                .map(|(_, weight)| weight)
                .sum::<UBig>()
        };
        let mut below = UBig::ZERO;
        for (value, weight) in known {
            self.spend_on(weight)?;
            if reaches(
                &below
                    + weight
                    + tails_where(&|tail| tail.high().is_some_and(|high| high <= value)),
            ) {
                if !reaches(
                    &below
                        + &unexplored
                        + tails_where(&|tail| tail.low().is_none_or(|low| low < value)),
                ) {
                    return Ok(Verdict::Exact(value.clone()));
                }
                tails.iter().for_each(|(tail, _)| self.insist_on(tail));
                return Ok(rough(value.float().unwrap_or_default(), doubt));
            }
            below += weight;
        }
        tails.iter().for_each(|(tail, _)| self.insist_on(tail));
        Ok(Verdict::deeper(doubt))
    }
}

/// A mean or variance of outcomes some of which are approximate.
fn rounded_moment<'o>(
    outcomes: impl Iterator<Item = &'o Outcome> + Clone,
    total: &UBig,
    second: bool,
) -> f64 {
    let moments = |value: &Value| match value {
        Value::Open(open) => (
            open.mean.as_ref().map_or(0.0, number::to_f64),
            open.covariance(open).as_ref().map_or(0.0, number::to_f64),
        ),
        _ => (value.float().unwrap_or_default(), 0.0),
    };
    let weighted =
        outcomes.map(|(value, weight)| (moments(value), number::quotient_to_f64(weight, total)));
    let mean: f64 = weighted
        .clone()
        .map(|((mean, _), chance)| mean * chance)
        .sum();
    if second {
        weighted
            .map(|((own, variance), chance)| ((own - mean).powi(2) + variance) * chance)
            .sum()
    } else {
        mean
    }
}
