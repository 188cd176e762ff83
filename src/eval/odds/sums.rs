//! Sums of independent rolls. Whole numbers, and records of them, go to [`crate::dist::sum`];
//! anything else is added pair by pair.

use dashu_base::BitTest;
use dashu_int::UBig;
use itertools::Itertools;

use super::Mixer;
use crate::{
    dist::{
        integers::power,
        sum::{self, Points},
    },
    eval::{
        context::Context,
        operators::check_bits,
        stop::{Result, explored},
        value::{Holds, Odds, Outcome, Spread, Value, all_fields},
    },
    plan::{FieldId, Operator},
};

/// Below this many pairs, adding them one by one is quicker than setting up a convolution.
const FEW_PAIRS: usize = 16;

/// The fields that outcomes are laid out by: none for plain numbers.
struct Layout(Vec<FieldId>);

impl Layout {
    /// `None` unless every outcome is whole, and stays small when taken this many times.
    fn of<'a>(outcomes: impl Iterator<Item = &'a Outcome> + Clone, times: u64) -> Option<Layout> {
        let fits = |value: &Value| {
            value
                .small()
                .is_some_and(|whole| whole.unsigned_abs().saturating_mul(times) < 1 << 61)
        };
        let (values, mut numbers) = (outcomes.map(|(value, _)| value), false);
        for value in values.clone() {
            match value {
                Value::Record(node) if node.items.iter().all(fits) => {}
                _ if fits(value) => numbers |= !value.is_zero(),
                _ => return None,
            }
        }
        let fields = all_fields(values);
        (fields.is_empty() || !numbers).then_some(Layout(fields))
    }

    fn points(&self, outcomes: &[Outcome]) -> Points {
        let dimensions = self.0.len().max(1);
        let mut coordinates = Vec::with_capacity(outcomes.len() * dimensions);
        for (value, _) in outcomes {
            if self.0.is_empty() {
                coordinates.extend(value.small());
            }
            coordinates.extend(
                self.0
                    .iter()
                    .filter_map(|&field| value.field(field).small()),
            );
        }
        if coordinates.chunks(dimensions).is_sorted_by(|a, b| a < b) {
            return Points {
                dimensions,
                coordinates,
                weights: outcomes.iter().map(|(_, weight)| weight.clone()).collect(),
            };
        }
        // Records come in any order, and a truth may stand beside its number.
        let sorted = coordinates
            .chunks(dimensions)
            .zip(outcomes.iter().map(|(_, weight)| weight.clone()))
            .sorted_unstable();
        let (points, weights): (Vec<_>, _) = sorted
            .coalesce(|a, b| {
                if a.0 == b.0 {
                    Ok((a.0, a.1 + b.1))
                } else {
                    Err((a, b))
                }
            })
            .unzip();
        Points {
            dimensions,
            coordinates: points.concat(),
            weights,
        }
    }

    fn outcomes(&self, context: &Context, points: Points) -> Result<Vec<Outcome>> {
        if self.0.is_empty() {
            return Ok(points
                .coordinates
                .into_iter()
                .map(Value::Whole)
                .zip(points.weights)
                .collect());
        }
        context.afford_outcomes(points.weights.len() as f64, 1500.0, 100.0)?;
        let record = |point: &[i64]| {
            Value::record(
                self.0
                    .iter()
                    .copied()
                    .zip(point.iter().copied().map(Value::Whole)),
            )
        };
        Ok(points
            .coordinates
            .chunks(points.dimensions)
            .map(record)
            .zip(points.weights)
            .collect())
    }
}

impl Context<'_> {
    pub fn add(&self, left: &Odds, right: &Odds) -> Result<Odds> {
        let (a, b) = match (left, right) {
            (Odds::Spread(a), Odds::Spread(b)) => (a, b),
            (Odds::Sure(Value::Open(_)), Odds::Spread(_))
            | (Odds::Spread(_), Odds::Sure(Value::Open(_))) => (&left.spread(), &right.spread()),
            (Odds::Sure(a), _) => return self.map(right, |b| self.operate(Operator::Add, a, b)),
            (_, Odds::Sure(b)) => return self.map(left, |a| self.operate(Operator::Add, a, b)),
        };
        if let Some(sum) = self.combine_dense(Operator::Add, a, b)? {
            return Ok(sum);
        }
        check_bits(a.total.bit_len() + b.total.bit_len())?;
        let total = &a.total * &b.total;
        let sum = |a: &Value, b: &Value| self.operate(Operator::Add, a, b);
        let mut mixer = Mixer::new(self);
        if !(a.holds | b.holds).any(Holds::OPEN) {
            if let Some(outcomes) = self.convolve(&a.outcomes, &b.outcomes)? {
                return Ok(Spread::new(outcomes, total).into());
            }
            self.pair_up(sum, &a.outcomes, &b.outcomes, &mut mixer)?;
            return mixer.finish(total);
        }
        let split = |spread: &Spread| -> (Vec<_>, Vec<_>) {
            spread
                .outcomes
                .iter()
                .cloned()
                .partition(|(value, _)| value.holds().any(Holds::OPEN))
        };
        let ((a_tails, a_rest), (b_tails, b_rest)) = (split(a), split(b));
        match self.convolve(&a_rest, &b_rest)? {
            Some(outcomes) => outcomes
                .into_iter()
                .try_for_each(|(value, weight)| mixer.add(value, weight))?,
            None => self.pair_up(sum, &a_rest, &b_rest, &mut mixer)?,
        }
        self.pair_up(sum, &a_tails, &b_tails, &mut mixer)?;
        for (tails, mut rest) in [(a_tails, b_rest), (b_tails, a_rest)] {
            if !tails.is_empty()
                && rest.len() > 1
                && rest.iter().all(|(value, _)| value.rational().is_some())
            {
                rest = self.summarise(&rest)?.into_iter().collect();
            }
            self.pair_up(sum, &tails, &rest, &mut mixer)?;
        }
        self.absorb(mixer.finish(total)?)
    }

    /// `+`, `-` or `vs` in one go, for dice that fit machine words.
    pub(super) fn combine_dense(
        &self,
        operator: Operator,
        left: &Spread,
        right: &Spread,
    ) -> Result<Option<Odds>> {
        use Operator::*;
        let combined = || left.dense()?.combine(right.dense()?, operator != Add);
        let Some((mut first, mut weights)) = matches!(operator, Add | Subtract | Versus)
            .then(combined)
            .flatten()
        else {
            return Ok(None);
        };
        self.budget.spend(weights.len() as u64 * 50)?;
        if operator == Versus && first < 0 {
            let blocked = first.unsigned_abs().min(weights.len() as u64 - 1) as usize;
            let below: u64 = weights.drain(..blocked).sum();
            weights[0] += below;
            first = 0;
        }
        let mut outcomes = self.room_for(weights.len())?;
        let possible = (first..).zip(weights).filter(|&(_, weight)| weight > 0);
        outcomes.extend(possible.map(|(value, weight)| (Value::Whole(value), weight.into())));
        Ok(Some(
            Spread::new(outcomes, &left.total * &right.total)
                .with_mass(left.mass() * right.mass())
                .into(),
        ))
    }

    fn convolve(&self, left: &[Outcome], right: &[Outcome]) -> Result<Option<Vec<Outcome>>> {
        if left.len().saturating_mul(right.len()) < FEW_PAIRS {
            return Ok(None);
        }
        let Some(layout) = Layout::of(left.iter().chain(right), 2) else {
            return Ok(None);
        };
        layout
            .outcomes(
                self,
                sum::add(&layout.points(left), &layout.points(right), &self.budget)?,
            )
            .map(Some)
    }

    pub(super) fn pair_up(
        &self,
        pair: impl Fn(&Value, &Value) -> Result<Value>,
        left: &[Outcome],
        right: &[Outcome],
        mixer: &mut Mixer,
    ) -> Result<()> {
        self.budget
            .afford(left.len() as f64 * right.len() as f64 * 200.0, 0.0)?;
        for ((a, a_weight), (b, b_weight)) in left.iter().cartesian_product(right) {
            if let Some(value) = explored(pair(a, b))? {
                mixer.add(value, a_weight * b_weight)?;
            }
        }
        Ok(())
    }

    /// The sum of `count` rolls of a die whose tails nothing else holds.
    pub fn repeat(&self, die: &Odds, count: u64) -> Result<Odds> {
        if count == 0 {
            return Ok(Value::ZERO.into());
        }
        if count == 1 && matches!(die, Odds::Spread(spread) if spread.all_whole) {
            return Ok(die.clone());
        }
        if let Odds::Spread(die) = die
            && let Some(layout) = Layout::of(die.outcomes.iter(), count)
        {
            let total = total_of_rolls(self, &die.total, count)?;
            let points = sum::repeat(&layout.points(&die.outcomes), count, &self.budget)?;
            return Ok(Spread::new(layout.outcomes(self, points)?, total).into());
        }
        self.privately(|| {
            let mut sum = Odds::from(Value::ZERO);
            for bit in (0..=count.ilog2()).rev() {
                sum = self.add(&sum, &self.renewed(&sum))?;
                if count >> bit & 1 == 1 {
                    sum = self.add(&sum, &self.renewed(die))?;
                }
            }
            Ok(sum)
        })
    }

    /// The sum of a random number of rolls. The counts rise, and their weights are over `total`.
    pub fn compound(&self, counts: &[(u64, UBig)], total: &UBig, die: &Odds) -> Result<Odds> {
        let most = counts.last().map_or(0, |&(count, _)| count);
        if let Odds::Spread(die) = die
            && let Some(layout) = Layout::of(die.outcomes.iter(), most.max(1))
        {
            let total = total * total_of_rolls(self, &die.total, most)?;
            let points = sum::compound(
                counts,
                &layout.points(&die.outcomes),
                &die.total,
                &self.budget,
            )?;
            return Ok(Spread::new(layout.outcomes(self, points)?, total).into());
        }
        self.privately(|| {
            let mut mixer = Mixer::new(self);
            let (mut sum, mut rolled) = (Odds::from(Value::ZERO), 0);
            for (count, weight) in counts {
                sum = self.add(&sum, &self.repeat(die, count - rolled)?)?;
                rolled = *count;
                mixer.mix(sum.clone(), weight.clone())?;
            }
            mixer.finish(total.clone())
        })
    }

    /// Runs a computation whose new tails are held by nothing but its result, so that merging may
    /// drop their terms instead of tracking them.
    pub fn privately<T>(&self, compute: impl FnOnce() -> T) -> T {
        let before = self.private_from.replace(self.new_identity());
        let result = compute();
        self.private_from.set(before);
        result
    }
}

/// The total weight of `count` rolls, within the limit on the length of a number.
pub fn total_of_rolls(context: &Context, total: &UBig, count: u64) -> Result<UBig> {
    let rolls = usize::try_from(count).unwrap_or(usize::MAX);
    check_bits(total.bit_len().saturating_sub(1).saturating_mul(rolls))?;
    Ok(power(total, count, &context.budget)?)
}
