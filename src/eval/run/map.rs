//! The states of a loop that have been found, and the edges between them.

use dashu_int::UBig;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{rows::Rows, states::States};
use crate::{
    dist::chain::{Chain, Target},
    eval::value::{Holds, Value, Values},
    plan::{Expression, Shifts, Slot, Statement},
};

/// The statements before the test, the test that ends the loop, and the statements after it.
pub type Round<'p> = (&'p [Statement], &'p Expression, &'p [Statement]);

/// A round that other states can replay. Its rows hold no tails.
pub struct Kept {
    /// The shifted slots are written anew at each replay.
    pub ends: States,
    /// How far each of those rows moves each shifted slot.
    pub changes: Vec<Value>,
    /// A state that has replayed it.
    pub model: Option<u32>,
}

/// A loop's states as far as they are known.
pub struct Map<'e> {
    pub round: Round<'e>,
    /// The slots that the loop does not carry.
    pub base: &'e [Value],
    /// The same with the state in hand, and with the tallies at 0.
    pub row: Vec<Value>,
    pub carried: Vec<Slot>,

    /// The slots other than tallies that are read after the loop.
    pub results: Vec<Slot>,
    /// The tallies that are read after the loop.
    pub counted: Vec<Slot>,
    /// The tallies that start as no amount, such as a truth. They are carried too, as that value
    /// until something is added to it, and then as 0.
    pub untouched: Vec<Slot>,
    pub states: Rows,
    pub exits: Rows,
    pub gains: Rows,
    /// The gains of rounds that come straight back to the state that they began in.
    pub repeatable: FxHashSet<u32>,
    pub starts: Vec<(u32, UBig)>,
    pub chain: Chain,
    pub shifts: Option<&'e Shifts>,
    /// What the body has done so far, by all that it saw.
    pub rounds: IndexMap<Values, Kept, FxBuildHasher>,
    /// The place of the one that was used last.
    pub last_round: usize,
    /// How many states those hold.
    pub kept: usize,
}

impl Map<'_> {
    /// Where a round that ends in this row leads, and what it gains.
    #[inline]
    pub fn number(&mut self, row: &[Value], leaves: bool) -> (Target, u32) {
        let gains = self.counted.iter().map(|&slot| match &row[slot] {
            value if self.untouched.contains(&slot) && !value.is_amount() => &Value::ZERO,
            gain => gain,
        });
        let kept = |slot: Slot| match &row[slot] {
            value if self.untouched.contains(&slot) && value.is_amount() => &Value::ZERO,
            value => value,
        };
        let open_gains = Holds::of(gains.clone()).any(Holds::OPEN);
        let copy = |value: &Value, is_linked| {
            if is_linked {
                value.without_variance()
            } else {
                value.clone()
            }
        };
        let target = if leaves {
            let results = self
                .results
                .iter()
                .map(|&slot| copy(kept(slot), open_gains));
            Target::Exit(self.exits.number(results) as u32)
        } else {
            let carried = self.carried.iter().map(|&slot| in_state(kept(slot)));
            Target::State(self.states.number(carried) as u32)
        };
        if self.counted.is_empty() {
            return (target, 0);
        }
        // Rounds that add the same outer tail are not independent.
        let shared = open_gains && Holds::of(self.base).any(Holds::OPEN);
        let gain = self.gains.number(gains.map(|gain| copy(gain, shared))) as u32;
        if target == Target::State(self.chain.len() as u32) {
            self.repeatable.insert(gain);
        }
        (target, gain)
    }

    /// Whether one of the counted tallies is sure to have endlessly many values.
    pub fn is_endless(&self, place: usize) -> bool {
        let is_gain = |gain: &Value| gain.small().is_some_and(|gain| gain != 0);
        self.repeatable
            .iter()
            .any(|&gain| is_gain(&self.gains.row(gain as usize)[place]))
    }
}

/// What a tally holds as a chain starts.
pub fn first_value(tally: &Value) -> Value {
    if tally.is_amount() {
        Value::ZERO
    } else {
        tally.clone()
    }
}

/// A tail in a state keeps only its bounds, so that the state can be met again.
#[inline]
pub fn in_state(value: &Value) -> Value {
    match value {
        Value::Whole(whole) => Value::Whole(*whole),
        _ => value.without_moments(),
    }
}
