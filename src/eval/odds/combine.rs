//! Operators on two independent distributions. Comparisons, `max` and `min` take one pass with
//! running totals; sums are convolutions; the rest go pair by pair.

use dashu_int::UBig;
use itertools::{EitherOrBoth, Itertools};

use super::Mixer;
use crate::{
    eval::{
        context::Context,
        stop::Result,
        value::{Odds, Outcome, Small, Spread, Value, mass},
    },
    plan::Operator,
};

/// Up to this many outcomes are compared with a number one by one.
const FEW_OUTCOMES: usize = 12;

/// The rising exact numbers of a distribution, and its other outcomes.
fn ordered(spread: &Spread) -> (&[Outcome], &[Outcome]) {
    let numbers = spread
        .outcomes
        .iter()
        .take_while(|(value, _)| matches!(value, Value::Whole(_) | Value::Fraction(_)));
    let count = numbers.count();
    if spread.outcomes[..count].is_sorted_by(|a, b| a.0 < b.0) {
        spread.outcomes.split_at(count)
    } else {
        (&[], &spread.outcomes)
    }
}

/// Each value of either side, rising, with its weight on each side and the weights below it.
fn walk(
    left: &[Outcome],
    right: &[Outcome],
    mut visit: impl FnMut(&Value, [&UBig; 2], [&UBig; 2]) -> Result<()>,
) -> Result<()> {
    let (zero, mut below) = (UBig::ZERO, [UBig::ZERO, UBig::ZERO]);
    for pair in left.iter().merge_join_by(right, |a, b| a.0.cmp(&b.0)) {
        let (value, here) = match pair {
            EitherOrBoth::Both(a, b) => (&a.0, [&a.1, &b.1]),
            EitherOrBoth::Left(a) => (&a.0, [&a.1, &zero]),
            EitherOrBoth::Right(b) => (&b.0, [&zero, &b.1]),
        };
        visit(value, here, [&below[0], &below[1]])?;
        below[0] += here[0];
        below[1] += here[1];
    }
    Ok(())
}

impl Context<'_> {
    pub fn combine(&self, operator: Operator, left: &Odds, right: &Odds) -> Result<Odds> {
        use Operator::*;
        let (a, b) = match (left, right) {
            _ if let Some(result) = self.monotone(operator, left, right)? => return Ok(result),
            _ if let Some(result) = self.threshold(operator, left, right)? => return Ok(result),
            _ if operator == Add => return self.add(left, right),
            (Odds::Sure(a), _) => return self.map(right, |b| self.operate(operator, a, b)),
            (_, Odds::Sure(b)) => return self.map(left, |a| self.operate(operator, a, b)),
            (Odds::Spread(a), Odds::Spread(b)) => (a, b),
        };
        match operator {
            _ if let Some(result) = self.combine_dense(operator, a, b)? => Ok(result),
            Subtract => self.add(left, &self.combine(Subtract, &Value::ZERO.into(), right)?),
            Versus => {
                let excess = self.combine(Subtract, left, right)?;
                self.monotone(Versus, &excess, &Value::ZERO.into())?
                    .map_or_else(
                        || self.map(&excess, |excess| self.at_least_zero(excess)),
                        Ok,
                    )
            }
            Cap => self.ranked(
                a,
                b,
                |x, y| self.operate(Cap, x, y),
                |x, y, mixer| self.extremes(false, x, y, mixer),
            ),
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => self.ranked(
                a,
                b,
                |x, y| self.operate(operator, x, y),
                |x, y, mixer| self.comparisons(operator, x, y, mixer),
            ),
            _ => {
                let mut mixer = Mixer::new(self);
                self.pair_up(
                    |x, y| self.operate(operator, x, y),
                    &a.outcomes,
                    &b.outcomes,
                    &mut mixer,
                )?;
                mixer.finish(&a.total * &b.total)
            }
        }
    }

    /// Comparing many whole numbers with one needs only the place where that one falls among them.
    fn threshold(&self, operator: Operator, left: &Odds, right: &Odds) -> Result<Option<Odds>> {
        use Operator::*;
        let (spread, fixed, sign) = match (left, right) {
            (Odds::Spread(spread), Odds::Sure(fixed @ Value::Whole(_))) => (spread, fixed, 1),
            (Odds::Sure(fixed @ Value::Whole(_)), Odds::Spread(spread)) => (spread, fixed, -1),
            _ => return Ok(None),
        };
        let compares = matches!(
            operator,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
        );
        if !compares || !spread.all_whole || spread.outcomes.len() <= FEW_OUTCOMES {
            return Ok(None);
        }
        let below = spread.mass_before(spread.outcomes.partition_point(|(value, _)| value < fixed));
        let up_to =
            spread.mass_before(spread.outcomes.partition_point(|(value, _)| value <= fixed));
        let (equal, above) = (
            &up_to - &below,
            spread.mass_before(spread.outcomes.len()) - up_to,
        );
        let mut mixer = Mixer::new(self);
        self.verdicts(
            operator,
            [(-sign, below), (0, equal), (sign, above)],
            &mut mixer,
        )?;
        mixer.finish(spread.total.clone()).map(Some)
    }

    /// Adds the outcomes of a comparison, from the weight of each sign of its sides' difference.
    fn verdicts(
        &self,
        operator: Operator,
        weights: [(i64, UBig); 3],
        mixer: &mut Mixer,
    ) -> Result<()> {
        weights.into_iter().try_for_each(|(sign, weight)| {
            mixer.add(
                self.operate(operator, &Value::Whole(sign), &Value::ZERO)?,
                weight,
            )
        })
    }

    /// Shifting, flipping or capping whole numbers keeps them in order, so only neighbours merge.
    fn monotone(&self, operator: Operator, left: &Odds, right: &Odds) -> Result<Option<Odds>> {
        use Operator::*;
        let (spread, fixed, flipped) = match (left, right, operator) {
            (
                Odds::Spread(spread),
                Odds::Sure(Value::Whole(fixed)),
                Add | Subtract | Versus | Cap,
            ) => (spread, Small::whole(*fixed), false),
            (
                Odds::Sure(Value::Whole(fixed)),
                Odds::Spread(spread),
                Add | Subtract | Versus | Cap,
            ) => (spread, Small::whole(*fixed), true),
            _ => return Ok(None),
        };
        if !spread.all_whole {
            return Ok(None);
        }
        let mut outcomes: Vec<Outcome> = Vec::with_capacity(spread.outcomes.len());
        self.budget
            .spend(spread.outcomes.len() as u64 * (10 + spread.total.as_words().len() as u64))?;
        for (value, weight) in &spread.outcomes {
            let result = Small::of(value).and_then(|value| {
                if flipped {
                    fixed.operate(operator, value)
                } else {
                    value.operate(operator, fixed)
                }
            });
            let Some(Small { number, .. }) = result else {
                return Ok(None);
            };
            match outcomes.last_mut() {
                Some((Value::Whole(last), sum)) if *last == number => *sum += weight,
                _ => outcomes.push((Value::Whole(number), weight.clone())),
            }
        }
        if flipped && matches!(operator, Subtract | Versus) {
            outcomes.reverse();
        }
        Ok(Some(Spread::new(outcomes, spread.total.clone()).into()))
    }

    /// `max` or `min`.
    pub fn combine_extreme(&self, greatest: bool, left: &Odds, right: &Odds) -> Result<Odds> {
        let pair = |x: &Value, y: &Value| self.extreme(greatest, x, y);
        match (left, right) {
            (Odds::Sure(a), other) | (other, Odds::Sure(a)) => self.map(other, |b| pair(a, b)),
            (Odds::Spread(a), Odds::Spread(b)) => self.ranked(a, b, pair, |x, y, mixer| {
                self.extremes(greatest, x, y, mixer)
            }),
        }
    }

    /// Takes the exact numbers in one pass, and whatever else there is pair by pair.
    fn ranked(
        &self,
        left: &Spread,
        right: &Spread,
        pair: impl Fn(&Value, &Value) -> Result<Value>,
        pass: impl Fn(&[Outcome], &[Outcome], &mut Mixer) -> Result<()>,
    ) -> Result<Odds> {
        let ((a, a_others), (b, b_others)) = (ordered(left), ordered(right));
        let mut mixer = Mixer::new(self);
        pass(a, b, &mut mixer)?;
        self.pair_up(&pair, a_others, &right.outcomes, &mut mixer)?;
        self.pair_up(&pair, a, b_others, &mut mixer)?;
        mixer.finish(&left.total * &right.total)
    }

    fn comparisons(
        &self,
        operator: Operator,
        left: &[Outcome],
        right: &[Outcome],
        mixer: &mut Mixer,
    ) -> Result<()> {
        let (mut greater, mut equal) = (UBig::ZERO, UBig::ZERO);
        walk(left, right, |_, here, below| {
            greater += here[0] * below[1];
            equal += here[0] * here[1];
            self.spend_on(&greater)
        })?;
        let less = mass(left) * mass(right) - &greater - &equal;
        self.verdicts(operator, [(-1, less), (0, equal), (1, greater)], mixer)
    }

    fn extremes(
        &self,
        greatest: bool,
        left: &[Outcome],
        right: &[Outcome],
        mixer: &mut Mixer,
    ) -> Result<()> {
        let masses = [mass(left), mass(right)];
        walk(left, right, |value, here, below| {
            let beaten = |side: usize| {
                if greatest {
                    below[side].clone()
                } else {
                    &masses[side] - below[side] - here[side]
                }
            };
            mixer.add(
                value.clone(),
                here[0] * (beaten(1) + here[1]) + here[1] * beaten(0),
            )
        })
    }
}
