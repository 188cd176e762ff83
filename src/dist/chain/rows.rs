//! A chain as it is stored: a row of edges for each state.
//!
//! Most rows differ from another only in where their edges lead, so all else is kept once, as a
//! pattern.

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Tallies;
use crate::budget::{Budget, Exhausted};

/// Where an edge leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    State(u32),
    Exit(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge<Weight = UBig> {
    pub target: Target,
    pub weight: Weight,
    /// An index into [`Chain::gains`]; ignored without tallies.
    pub gain: u32,
}

/// A row, but for its targets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Pattern {
    total: UBig,
    /// The total, less the weight that comes straight back.
    leaving: UBig,
    /// Each edge's weight and gain.
    edges: Vec<(UBig, u32)>,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    pattern: usize,
    /// Where its targets end.
    end: usize,
}

/// A row of edges for each state.
///
/// A row's weights may add up to less than its total, and an edge may lead to a state with no row:
/// that weight is lost, and is missing from the solution. Several edges may share a target.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub tallies: usize,
    pub gains: Vec<Tallies>,
    rows: Vec<Row>,
    targets: Vec<Target>,
    patterns: IndexSet<Pattern, FxBuildHasher>,
    /// The pattern of the row being added, kept for its memory.
    newest: Pattern,
}

impl Chain {
    /// Adds the row of state number `len()`.
    pub fn push_row(&mut self, total: UBig, edges: impl IntoIterator<Item = Edge>) {
        let (itself, newest) = (Target::State(self.len() as u32), &mut self.newest);
        newest.leaving.clone_from(&total);
        newest.total = total;
        newest.edges.clear();
        for edge in edges.into_iter().filter(|edge| !edge.weight.is_zero()) {
            if edge.target == itself {
                newest.leaving -= &edge.weight;
            }
            self.targets.push(edge.target);
            newest.edges.push((edge.weight, edge.gain));
        }
        let previous = self.rows.last().map(|row| row.pattern);
        let pattern = previous
            .filter(|&previous| self.patterns[previous] == *newest)
            .or_else(|| self.patterns.get_index_of(newest))
            .unwrap_or_else(|| self.patterns.insert_full(newest.clone()).0);
        let end = self.targets.len();
        self.rows.push(Row { pattern, end });
    }

    /// Adds a row with the weights and gains of an earlier state's, and says whether it could: the same
    /// edges must come straight back.
    #[inline]
    pub fn push_row_like(&mut self, model: u32, targets: impl Iterator<Item = Target>) -> bool {
        let (start, itself) = (self.targets.len(), Target::State(self.len() as u32));
        self.targets.extend(targets);
        let (old, new) = (self.targets(model), &self.targets[start..]);
        let returns_alike = |(&old, &new)| (old == Target::State(model)) == (new == itself);
        let is_alike = old.len() == new.len() && old.iter().zip(new).all(returns_alike);
        match is_alike {
            true => self.rows.push(Row {
                end: self.targets.len(),
                ..self.rows[model as usize]
            }),
            false => self.targets.truncate(start),
        }
        is_alike
    }

    /// Refuses a further row of so many edges, if there is no room for it.
    pub(super) fn afford_row(&self, edges: usize, budget: &Budget) -> Result<(), Exhausted> {
        match self.targets.capacity() - self.targets.len() < edges {
            true => budget.afford(0.0, 2.0 * size_of_val(&self.targets[..]) as f64),
            false => Ok(()),
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Keeps the rows of the first `states` states.
    pub fn truncate(&mut self, states: usize) {
        self.rows.truncate(states);
        self.targets
            .truncate(self.rows.last().map_or(0, |row| row.end));
    }

    pub(super) fn has_row(&self, state: u32) -> bool {
        (state as usize) < self.rows.len()
    }

    #[inline]
    fn pattern(&self, state: u32) -> &Pattern {
        &self.patterns[self.rows[state as usize].pattern]
    }

    #[inline]
    pub(super) fn total(&self, state: u32) -> &UBig {
        &self.pattern(state).total
    }

    /// A row's total, less the weight that comes straight back.
    #[inline]
    pub(super) fn leaving(&self, state: u32) -> &UBig {
        &self.pattern(state).leaving
    }

    #[inline]
    pub(super) fn targets(&self, state: u32) -> &[Target] {
        let start = state
            .checked_sub(1)
            .map_or(0, |before| self.rows[before as usize].end);
        &self.targets[start..self.rows[state as usize].end]
    }

    #[inline]
    pub(super) fn edges(&self, state: u32) -> impl Iterator<Item = Edge<&UBig>> + Clone {
        let edges = self.targets(state).iter().zip(&self.pattern(state).edges);
        edges.map(|(&target, (weight, gain))| Edge {
            target,
            weight,
            gain: *gain,
        })
    }

    /// The state that a target stands for, if it has a row.
    #[inline]
    pub(super) fn next(&self, target: Target) -> Option<u32> {
        match target {
            Target::State(state) if self.has_row(state) => Some(state),
            _ => None,
        }
    }
}
