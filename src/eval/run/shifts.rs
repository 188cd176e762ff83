//! Reusing a loop's round between states from which it does the same, but for a shift in the
//! variables that it only adds to.

use dashu_int::UBig;
use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    map::{Kept, Map},
    states::States,
};
use crate::{
    dist::chain::{Edge, Target},
    eval::{
        evaluator::Evaluator,
        stop::Result,
        value::{Holds, Odds, Small, Value},
    },
    plan::{Operator, Slot, Statement},
};

/// The most states that are kept for reuse in one loop.
const MOST_KEPT: usize = 1 << 18;

/// Whether a value is a record of small whole numbers, or 0.
fn is_counts(value: &Value) -> bool {
    let is_whole = |item: &Value| matches!(item, Value::Whole(_));
    value.is_zero() || !value.keys().is_empty() && value.items().iter().all(is_whole)
}

impl Evaluator<'_> {
    /// A sum or difference of small whole numbers, or of records of them; `None` for any other.
    #[inline(always)]
    fn shifted(&self, value: &Value, operator: Operator, by: &Value) -> Option<Value> {
        match (value, by) {
            (Value::Whole(value), Value::Whole(by)) => Small::whole(*value)
                .operate(operator, Small::whole(*by))
                .map(Value::from),
            _ if is_counts(value) && is_counts(by) => self.operate(operator, value, by).ok(),
            _ => None,
        }
    }

    /// Runs the body of a loop from the state in hand, and keeps what it did if that can be reused.
    pub fn run_and_keep(
        &self,
        body: &[Statement],
        map: &mut Map,
        states: &mut States,
    ) -> Result<()> {
        let is_start = !body.is_empty() && states.len() == 1 && *states.weight(0) == states.total;
        let Some(shifts) = map.shifts.filter(|_| is_start && map.kept < MOST_KEPT) else {
            return self.run(body, states);
        };
        let key = self.key(&shifts.key, &map.row);
        self.run(body, states)?;
        let change = |((row, _), &slot): ((&[Value], _), &Slot)| {
            self.shifted(&row[slot], Operator::Subtract, &map.row[slot])
        };
        if !(states.holds() | Holds::of(&key)).any(Holds::IDENTITY)
            && let Some(changes) = states
                .rows()
                .cartesian_product(&shifts.slots)
                .map(change)
                .collect()
        {
            let mut ends = states.clone();
            ends.reduce();
            map.kept += ends.len();
            map.rounds.insert(
                key,
                Kept {
                    ends,
                    changes,
                    model: None,
                },
            );
        }
        Ok(())
    }

    /// Adds the edges of the state in hand from a round that was kept, and says whether it could.
    pub fn replay(&self, map: &mut Map) -> Result<bool> {
        let Some(shifts) = map.shifts else {
            return Ok(false);
        };
        let (before, until, _) = map.round;
        // A test that rolls or fails is left to the round that is played in full.
        let ends = |row: &[Value]| match until.simple.then(|| self.quick(until, row)).flatten() {
            Some(small) => small.truth(),
            None => match self.condition(until, row) {
                Ok(Odds::Sure(Value::Truth(truth))) => Some(truth),
                _ => None,
            },
        };
        let tests_first = before.is_empty();
        if tests_first && ends(&map.row) != Some(false) {
            return Ok(false);
        }
        let key = self.key(&shifts.key, &map.row);
        // Neighbouring states mostly share their round.
        if map
            .rounds
            .get_index(map.last_round)
            .is_none_or(|(last, _)| *last != key)
        {
            let Some(place) = map.rounds.get_index_of(&key) else {
                return Ok(false);
            };
            map.last_round = place;
        }
        let Kept {
            ends: rows,
            changes,
            model,
        } = &mut map.rounds[map.last_round];
        self.budget.spend(40 * rows.len() as u64)?;
        let mut leaving = SmallVec::<[bool; 32]>::new();
        for (place, changes) in changes.chunks(shifts.slots.len()).enumerate() {
            let row = rows.row_mut(place);
            for (&slot, change) in shifts.slots.iter().zip(changes) {
                match self.shifted(&map.row[slot], Operator::Add, change) {
                    Some(shifted) => row[slot] = shifted,
                    None => return Ok(false),
                }
            }
            match if tests_first { Some(false) } else { ends(row) } {
                Some(leaves) => leaving.push(leaves),
                None => return Ok(false),
            }
        }
        let target = |((row, _), &leaves)| match leaves {
            true => Target::Exit(map.exits.number_of(row, &map.results) as u32),
            false => Target::State(map.states.number_of(row, &map.carried) as u32),
        };
        if let Some(model) = *model
            && map
                .chain
                .push_row_like(model, rows.rows().zip(&leaving).map(target))
        {
            return Ok(true);
        }
        *model = Some(map.chain.len() as u32);
        let rows = rows.clone();
        let edge = |((row, weight), leaves): ((_, &UBig), _)| {
            let (target, gain) = map.number(row, leaves);
            Edge {
                target,
                weight: weight.clone(),
                gain,
            }
        };
        let edges = rows.rows().zip(leaving).map(edge).collect_vec();
        map.chain.push_row(rows.total, edges);
        Ok(true)
    }
}
