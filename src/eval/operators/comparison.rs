//! Comparing values. A tail is compared by its bounds; where they don't settle it, the play is
//! left unexplored and the query goes deeper.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::eval::{
    context::Context,
    stop::{Result, Stop, error, error_with},
    value::{Holds, Open, Value},
};

impl Context<'_> {
    /// `==` as a script means it.
    pub fn equal(&self, left: &Value, right: &Value) -> Result<bool> {
        if let Some(order) = order(left, right) {
            return Ok(order.is_eq());
        }
        let is_record = |value: &Value| value.is_zero() || matches!(value, Value::Record(_));
        match (left, right) {
            (Value::Function(_), _) | (_, Value::Function(_)) => {
                Err(error("functions cannot be compared"))
            }
            (Value::Open(_), other) | (other, Value::Open(_))
                if other.is_number() || matches!(other, Value::Open(_)) =>
            {
                if surely_less(left, right, false) || surely_less(right, left, false) {
                    return Ok(false);
                }
                Err(self.unsettled_between(left, right))
            }
            (Value::List(a), Value::List(b)) if a.items.len() == b.items.len() => {
                self.all_equal(a.items.iter().cloned().zip(b.items.iter().cloned()))
            }
            _ if is_record(left) && is_record(right) => {
                let keys = left.keys().iter().merge(right.keys()).dedup();
                self.all_equal(keys.map(|&key| (left.field(key), right.field(key))))
            }
            _ => Ok(left == right),
        }
    }

    fn all_equal(&self, pairs: impl Iterator<Item = (Value, Value)>) -> Result<bool> {
        let mut unsettled = false;
        for (a, b) in pairs {
            self.budget.spend(10)?;
            match self.equal(&a, &b) {
                Ok(true) => {}
                Err(Stop::Unsettled) => unsettled = true,
                other => return other,
            }
        }
        if unsettled {
            Err(Stop::Unsettled)
        } else {
            Ok(true)
        }
    }

    pub fn contains(&self, collection: &Value, value: &Value) -> Result<bool> {
        let items = self.expect_members(collection)?;
        self.budget.spend(items.len() as u64 * 4)?;
        // From the far end, so that a tail learns at once how far it must be unfolded.
        for item in items.iter().rev() {
            if self.equal(item, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn less(&self, left: &Value, right: &Value) -> Result<bool> {
        if let Some(order) = order(left, right) {
            return Ok(order.is_lt());
        }
        self.expect_rankable(left)
            .and(self.expect_rankable(right))?;
        match (
            surely_less(left, right, false),
            surely_less(right, left, true),
        ) {
            (false, false) => Err(self.unsettled_between(left, right)),
            (less, _) => Ok(less),
        }
    }

    /// The greater or the lesser of two numbers.
    pub fn extreme(&self, greatest: bool, left: &Value, right: &Value) -> Result<Value> {
        self.expect_rankable(left)
            .and(self.expect_rankable(right))?;
        let number = |value: &Value| value.small().map_or_else(|| value.clone(), Value::Whole);
        for (lesser, greater) in [(left, right), (right, left)] {
            if surely_less(lesser, greater, true) {
                let chosen = number(if greatest { greater } else { lesser });
                let rough = [left, right]
                    .iter()
                    .any(|value| matches!(value, Value::Approximate(_)));
                return match rough.then(|| chosen.float()).flatten() {
                    Some(float) => Value::approximate(float),
                    None => Ok(chosen),
                };
            }
        }
        // Either may win, so only the bounds are known until the query goes deeper.
        self.unsettled_between(left, right);
        let (a, b) = (self.open(left)?, self.open(right)?);
        let (low, high) = if greatest {
            (
                a.low.clone().max(b.low.clone()),
                a.high.clone().zip(b.high.clone()).map(|(a, b)| a.max(b)),
            )
        } else {
            (
                a.low.clone().min(b.low.clone()),
                a.high.iter().chain(&b.high).min().cloned(),
            )
        };
        Ok(Open::between(low, high).into())
    }

    pub fn expect_rankable(&self, value: &Value) -> Result<()> {
        if value.is_number() || matches!(value, Value::Open(_)) {
            return Ok(());
        }
        Err(error_with(
            format!(
                "only numbers can be ranked, and this is {}",
                self.describe(value)
            ),
            "Labels, records and lists have only `==`, `!=` and `in`. Rank a number made from it, such as one field.",
        ))
    }

    /// Notes how much further a tail must be unfolded for these two to part.
    fn unsettled_between(&self, left: &Value, right: &Value) -> Stop {
        let gaps = [(left, right), (right, left)].map(|(a, b)| distance(a.low(), b.high()));
        let is_open = |value| matches!(value, &Value::Open(_));
        let widths = [left, right]
            .map(|value| distance(value.low(), value.high()).filter(|_| is_open(value)));
        self.unsettled(gaps.into_iter().chain(widths).flatten().min())
    }

    /// For a value that had to be known, but is or holds a tail.
    pub fn unsettled_by(&self, value: &Value) -> Stop {
        value.visit(Holds::OPEN, &mut |open| {
            drop(self.unsettled(distance(open.low(), open.high())))
        });
        Stop::Unsettled
    }
}

/// Which of two numbers is the greater. Approximate ones that agree as far as their digits can be
/// trusted are equal, so that `sqrt(2) ^ 2 == 2` does not hang on how it was rounded.
fn order(left: &Value, right: &Value) -> Option<Ordering> {
    let rough = [left, right]
        .iter()
        .any(|value| matches!(value, Value::Approximate(_)));
    if rough && agree(left.float()?, right.float()?) {
        Some(Ordering::Equal)
    } else {
        left.compare_numbers(right)
    }
}

/// Whether two doubles differ by no more than a few roundings.
pub(super) fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= 8.0 * f64::EPSILON * a.abs().min(b.abs())
}

fn distance(low: Option<&Value>, high: Option<&Value>) -> Option<u64> {
    Some(((high?.float()? - low?.float()?) as u64).saturating_add(1))
}

pub(super) fn surely_less(left: &Value, right: &Value, or_equal: bool) -> bool {
    let order = left
        .high()
        .zip(right.low())
        .and_then(|(high, low)| high.compare_numbers(low));
    order == Some(Ordering::Less) || or_equal && order == Some(Ordering::Equal)
}
