//! Queries: plain values read from a distribution.

mod deepen;
pub mod statistics;

use super::{
    evaluator::Evaluator,
    memo::Site,
    stop::{Result, Stop, error, error_with},
    value::{Holds, Odds, Spread, Value},
};
use crate::{dist::chain::Moments, number::Rational, plan::Builtin};
pub use deepen::Verdict;

impl Evaluator<'_> {
    pub fn query(&self, builtin: Builtin, values: &[Value]) -> Result<Value> {
        use Builtin::*;
        let chance = if builtin == Quantile {
            self.expect_chance(&values[1])?
        } else {
            Rational::new_raw(1.into(), 2.into())
        };
        let (moments, what) = match builtin {
            Mean => (Moments::Mean, "mean"),
            Variance | Sd => (Moments::Variance, "variance"),
            _ => (Moments::None, builtin.name()),
        };
        let value = self.ask_about(
            &values[..1],
            moments,
            what,
            &|| self.apply_once(&values[0], &[]),
            &|spread| match builtin {
                Mean => self.mean(spread),
                Variance | Sd => self.variance(spread),
                Chance => self.chance(spread),
                Outcomes => self.outcomes(spread),
                _ => self.quantile(spread, &chance),
            },
        )?;
        if builtin == Sd {
            self.each_field(&value, &|variance| self.of_number(Sqrt, variance))
        } else {
            Ok(value)
        }
    }

    fn each_field(&self, value: &Value, change: &dyn Fn(&Value) -> Result<Value>) -> Result<Value> {
        let Value::Record(record) = value else {
            return change(value);
        };
        let fields: Vec<_> = record
            .fields()
            .map(|(field, part)| Ok((field, self.each_field(part, change)?)))
            .collect::<Result<_>>()?;
        Ok(Value::record(fields))
    }

    /// Reads a value from a distribution that depends on `inputs`.
    fn ask_about(
        &self,
        inputs: &[Value],
        moments: Moments,
        what: &str,
        compute: &dyn Fn() -> Result<Odds>,
        read: &dyn Fn(&Spread) -> Result<Verdict<Value>>,
    ) -> Result<Value> {
        if !Holds::of(inputs).any(Holds::OPEN) {
            return self.settle(moments, compute, read)?.ok_or_else(|| {
                error_with(
                    format!("this has no {what} that settles: it keeps changing as rarer results are counted"),
                    "It may be infinite. Put a `cap` on the result, or ask for a `chance` or a `quantile`.",
                )
            });
        }
        // An outer tail stands for many plays, so this has an answer only if they all agree.
        let spread = compute()?.spread();
        match (!spread.holds.any(Holds::OPEN))
            .then(|| read(&spread))
            .transpose()?
        {
            Some(Verdict::Exact(value)) => Ok(value),
            _ => Err(self.unsettled_by(&Value::list(inputs.iter().cloned()))),
        }
    }

    /// The first option with the highest mean.
    pub fn choose(&self, options: &Value, function: &Value) -> Result<Odds> {
        self.bind(&self.listed(&options.clone().into())?, |options| {
            self.remember(
                Site::Builtin(Builtin::Choose),
                &[options.clone(), function.clone()],
                || {
                    let mut best: Option<(&Value, Value)> = None;
                    for option in self.expect_members(options)? {
                        let mean = self.mean_of_option(option, function)?;
                        self.expect_rankable(&mean)?;
                        if best
                            .as_ref()
                            .map_or(Ok(true), |(_, highest)| self.less(highest, &mean))?
                        {
                            best = Some((option, mean));
                        }
                    }
                    best.map(|(option, _)| option.clone().into())
                        .ok_or_else(|| {
                            error("there are no options to choose from: this list is empty")
                        })
                },
            )
        })
    }

    fn mean_of_option(&self, option: &Value, function: &Value) -> Result<Value> {
        let inputs = [option.clone(), function.clone()];
        let play = || self.apply_plain(function, &inputs[..1]);
        let mean = self.remember(Site::Builtin(Builtin::Best), &inputs, || {
            self.ask_about(&inputs, Moments::Mean, "mean", &play, &|spread| {
                self.mean(spread)
            })
            .map(Odds::Sure)
        })?;
        mean.sure().cloned().ok_or(Stop::Unsettled)
    }
}
