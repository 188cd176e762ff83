//! Where each draw takes one state of the [`Machine`], worked out once for all numbers of members
//! left, and only as far as it is needed.

use super::{
    Failure, Step,
    layer::Layer,
    machine::Machine,
    schedule::{Counts, Field, Turn},
    table::Table,
};
use crate::budget::Budget;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Move {
    /// The place of the new state in the next layer.
    pub state: usize,
    /// How far it moves the axis.
    pub shift: i64,
    /// Whether nothing reads the lane any more.
    pub closes: bool,
}

/// Neighbouring draws that make the same move, or none if they prove a guess wrong.
pub struct Run {
    /// How many draws there are in this run and those before it.
    pub end: u64,
    pub made: Option<Move>,
}

/// Some draws of the last lane of a turn.
pub struct Draws<'a> {
    pub turn: &'a Turn,
    pub field: Field,
    /// What each lane deals, at the first of the draws. Each further one is one more.
    pub first: Counts,
    pub count: u64,
    /// The shift that takes all the weight in hand past the ceiling.
    pub too_far: i64,
}

impl Run {
    /// The move, unless it loses all the weight.
    #[inline]
    pub fn kept(&self, draws: &Draws) -> Option<Move> {
        self.made.filter(|made| made.shift < draws.too_far)
    }
}

pub struct Moves<'a, 'step> {
    pub machine: Machine<'a>,
    step: Step<'step>,
    budget: &'a Budget,
    /// Where a draw loses the weight, or closes the lane, so does any larger one.
    is_monotone: bool,
    /// By the first of their draws.
    runs: Table<Counts, Vec<Run>>,
    state: Vec<i64>,
    next_state: Vec<i64>,
}

impl<'a, 'step> Moves<'a, 'step> {
    pub fn new(machine: Machine<'a>, step: Step<'step>, budget: &'a Budget) -> Self {
        Self {
            is_monotone: machine.is_monotone(),
            machine,
            step,
            budget,
            runs: Table::default(),
            state: Vec::new(),
            next_state: Vec::new(),
        }
    }

    pub fn start_from(&mut self, state: &[i64]) {
        self.runs.entries.clear();
        state.clone_into(&mut self.state);
    }

    /// The runs of at least these draws, short of some that lose all the weight.
    #[inline]
    pub fn runs(&mut self, draws: &Draws, next: &mut Layer) -> Result<&[Run], Failure> {
        let place = match self.runs.find(&draws.first) {
            Some(place) => place,
            None => self.runs.insert(
                draws.first,
                Vec::with_capacity(draws.count.min(32) as usize),
            ),
        };
        loop {
            let last = self.runs[place].last();
            let known = last.map_or(0, |run| run.end);
            let is_lost = |run: &Run| self.is_monotone && run.kept(draws).is_none();
            if known >= draws.count || last.is_some_and(is_lost) {
                return Ok(&self.runs[place]);
            }
            self.add_draw(place, known, draws, next)?;
        }
    }

    /// Works out the draw that follows those already `known`.
    #[inline(never)]
    fn add_draw(
        &mut self,
        place: usize,
        known: u64,
        draws: &Draws,
        next: &mut Layer,
    ) -> Result<(), Failure> {
        let (turn, field, after) = (draws.turn, draws.field, &mut self.next_state);
        let dealt = field.with(draws.first, field.get(draws.first) + known);
        let effect = self
            .machine
            .advance(&self.state, turn, dealt, after, self.step)?;
        self.budget.spend(100 + 4 * after.len() as u64)?;
        let made = effect.map(|effect| Move {
            state: next.place(after),
            shift: effect.shift,
            closes: effect.lanes_read >> turn.lanes[turn.lanes.len() - 1] & 1 == 0,
        });
        let is_last = self.is_monotone && made.is_some_and(|made| made.closes);
        let end = if is_last { u64::MAX } else { known + 1 };
        match self.runs[place].last_mut() {
            Some(last) if last.made == made => last.end = end,
            _ => self.runs[place].push(Run { end, made }),
        }
        Ok(())
    }
}
