//! The weights that a sweep holds between two turns.

use std::{iter, mem};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{polynomial::Polynomial, schedule::Counts, table::Table};
use crate::budget::{Budget, Exhausted};

#[derive(Default)]
pub struct Layer {
    states: IndexSet<SmallVec<[i64; 8]>, FxBuildHasher>,
    /// By the place of a state, and the members left.
    weights: Table<(usize, Counts), Polynomial>,
}

impl Layer {
    /// The place of a state, which is added if it is new.
    pub fn place(&mut self, state: &[i64]) -> usize {
        let known = self.states.get_index_of(state);
        known.unwrap_or_else(|| self.states.insert_full(SmallVec::from_slice(state)).0)
    }

    #[inline(always)]
    pub fn weight(
        &mut self,
        state: usize,
        counts: Counts,
        budget: &Budget,
    ) -> Result<&mut Polynomial, Exhausted> {
        let place = match self.weights.find(&(state, counts)) {
            Some(place) => place,
            None => self.add_weight(state, counts, budget)?,
        };
        Ok(&mut self.weights[place])
    }

    #[inline(never)]
    fn add_weight(
        &mut self,
        state: usize,
        counts: Counts,
        budget: &Budget,
    ) -> Result<usize, Exhausted> {
        let held = self.weights.entries.len();
        if held == self.weights.entries.capacity() {
            budget.afford(0.0, held as f64 * size_of::<(Counts, Polynomial)>() as f64)?;
        }
        Ok(self.weights.insert((state, counts), Polynomial::default()))
    }

    /// Hands over each state with its weights. That leaves the layer empty, but for its memory.
    pub fn drain<Error>(
        &mut self,
        mut take: impl FnMut(
            &[i64],
            &mut dyn Iterator<Item = (Counts, Polynomial)>,
        ) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // Each state's weights are chained together, in the order in which they came.
        const NONE: usize = usize::MAX;
        let (mut firsts, mut nexts) = (
            vec![NONE; self.states.len()],
            vec![NONE; self.weights.entries.len()],
        );
        for (place, &(state, _)) in self.weights.entries.keys().enumerate().rev() {
            nexts[place] = mem::replace(&mut firsts[state], place);
        }
        for (state, mut place) in self
            .states
            .iter()
            .zip(firsts)
            .filter(|&(_, first)| first != NONE)
        {
            let mut weights = iter::from_fn(|| {
                let (&(_, counts), weight) = self.weights.entries.get_index_mut(place)?;
                place = nexts[place];
                Some((counts, mem::take(weight)))
            });
            take(state, &mut weights)?;
        }
        self.states.clear();
        self.weights.entries.clear();
        Ok(())
    }
}
