//! One output: its distribution, its one value, one play of it, or the frequencies of many.

use std::cell::Cell;

use dashu_int::UBig;
use itertools::Itertools;

use super::listing::Listing;
use crate::{
    dist::chain::Moments,
    eval::{
        Mode,
        evaluator::Evaluator,
        odds::Mixer,
        query::Verdict,
        stop::{Result, error_with},
        value::{Odds, Spread, Value, all_fields},
    },
    output::{Content, Distribution, Precision, Style},
    plan::Expression,
};

type Compute<'c> = &'c dyn Fn() -> Result<Odds>;

impl Evaluator<'_> {
    /// `stream` numbers the output, so that each has random draws of its own.
    pub(super) fn show(
        &self,
        expression: &Expression,
        style: &Style,
        frame: &[Value],
        mode: Mode,
        stream: u64,
    ) -> Result<Content> {
        let compute = || self.plain(expression, frame);
        match mode {
            Mode::Exact => {
                let listing = self.list_outcomes(&compute)?;
                match &listing.outcomes[..] {
                    [(value, _)] if listing.is_whole() => {
                        Ok(Content::Value(self.export(value)?, style.clone()))
                    }
                    _ => self
                        .distribution(listing, &compute)
                        .map(Content::Distribution),
                }
            }
            Mode::Play { seed } => {
                self.sampler.seed(seed, stream);
                self.sampler.log.replace(Some(Vec::new()));
                let value = self.play(&compute);
                let export = |(span, faces): (_, Vec<Value>)| {
                    Ok((
                        self.sources.text(span).to_owned(),
                        faces.iter().map(|face| self.export(face)).try_collect()?,
                    ))
                };
                let rolls = self
                    .sampler
                    .log
                    .take()
                    .into_iter()
                    .flatten()
                    .map(export)
                    .filter_map(Result::ok)
                    .collect();
                Ok(Content::Played {
                    value: self.export(&value?)?,
                    style: style.clone(),
                    rolls,
                })
            }
            Mode::Sample { seed, times } => {
                self.sampler.seed(seed, stream);
                let (mut counts, times) = (Mixer::new(self), times.max(1));
                (0..times).try_for_each(|_| counts.add(self.play(&compute)?, UBig::ONE))?;
                let counts = counts.finish(times.into())?;
                let counts = || Ok(counts.clone());
                let mut distribution = self.distribution(self.list_outcomes(&counts)?, &counts)?;
                mark_sampled(&mut distribution, times);
                Ok(Content::Distribution(distribution))
            }
        }
    }

    fn play(&self, compute: Compute) -> Result<Value> {
        self.sampler.active.set(true);
        let result = compute();
        self.sampler.active.set(false);
        Ok(result?.packed())
    }

    fn list_outcomes(&self, compute: Compute) -> Result<Listing> {
        // Beside numbers, truths are the numbers that they count as.
        let compute = || {
            let odds = compute()?;
            let is_truth = |(value, _): (&Value, _)| matches!(value, Value::Truth(_));
            if odds.iter().any(is_truth)
                && odds
                    .iter()
                    .any(|outcome| !is_truth(outcome) && self.expect_number(outcome.0).is_ok())
            {
                return self.map(&odds, |value| {
                    Ok(value.small().map_or_else(|| value.clone(), Value::Whole))
                });
            }
            Ok(odds)
        };
        let settled = Cell::new(0);
        self.settle(Moments::None, &compute, &|spread| {
            self.listing(spread, &settled)
        })?
        .ok_or_else(|| {
            error_with(
                "this never settles: its chances keep changing as rarer results are counted",
                "Put a `cap` on it, or give it a sure way to end.",
            )
        })
    }

    fn distribution(&self, listing: Listing, compute: Compute) -> Result<Distribution> {
        let whole = listing.is_whole();
        let Listing {
            outcomes,
            below,
            above,
            total,
            exact,
            numbers,
        } = listing;
        let listed = match whole {
            true => Spread::new(outcomes, total.clone()).with_mass(total),
            false => Spread::new(outcomes, total),
        };
        let moment = |read: &dyn Fn(&Spread) -> Result<Verdict<Value>>| -> Result<_> {
            let value = match whole {
                _ if !numbers
                    || listed
                        .values()
                        .all(|value| matches!(value, Value::Truth(_))) =>
                {
                    None
                }
                true => {
                    if let Verdict::Exact(value) = read(&listed)? {
                        Some(value)
                    } else {
                        None
                    }
                }
                false => self.settle(Moments::Variance, compute, read)?,
            };
            Ok(value.as_ref().and_then(Value::number))
        };
        let mean = moment(&|spread| self.mean(spread))?;
        let variance = if mean.is_some() {
            moment(&|spread| self.variance(spread))?
        } else {
            None
        };

        let mut fields = Vec::new();
        if listed
            .values()
            .all(|value| value.is_zero() || !value.keys().is_empty())
        {
            for field in all_fields(listed.values()) {
                let records = || {
                    if whole {
                        Ok(Spread::new(listed.outcomes.clone(), listed.total.clone()).into())
                    } else {
                        compute()
                    }
                };
                let part = || self.map(&records()?, |record| Ok(record.field(field)));
                fields.push((
                    self.field_name(field).to_owned(),
                    self.distribution(self.list_outcomes(&part)?, &part)?,
                ));
            }
        }
        let mut outcomes = self.room_for(listed.outcomes.len())?;
        for (value, weight) in listed.outcomes {
            outcomes.push((self.export(&value)?, weight));
        }
        let precision = if exact {
            Precision::Exact
        } else {
            Precision::Approximate
        };
        Ok(Distribution {
            outcomes,
            below,
            above,
            total: listed.total,
            precision,
            mean,
            variance,
            fields,
        })
    }
}

/// Turns chances in lowest terms back into counts of plays.
fn mark_sampled(distribution: &mut Distribution, times: u64) {
    let factor = UBig::from(times) / &distribution.total;
    distribution
        .outcomes
        .iter_mut()
        .for_each(|(_, weight)| *weight *= &factor);
    (distribution.total, distribution.precision) = (times.into(), Precision::Sampled);
    distribution
        .fields
        .iter_mut()
        .for_each(|(_, field)| mark_sampled(field, times));
}
