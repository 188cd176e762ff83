//! `for` loops. Where the body does not read the item, every round is the same step, which is worked
//! out once for each state.

use std::collections::hash_map::Entry;

use dashu_base::BitTest;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{rows::Rows, states::States};
use crate::{
    dist::walk::Walk,
    eval::{
        evaluator::Evaluator,
        operators::check_bits,
        stop::{Result, Stop, error_with},
        value::{Holds, Odds, Value},
    },
    plan::{Expression, Flow, Reads, Slot, Statement},
};

/// Fewer rounds than this do not repay working out each state's step apart.
const FEW_ROUNDS: usize = 4;
/// A step with more outcomes is better taken statement by statement, merging in between.
const MOST_EDGES: usize = 256;

/// The body of a loop, and how values flow through it.
#[derive(Clone, Copy)]
pub struct Body<'p> {
    pub statements: &'p [Statement],
    pub flow: &'p Flow,
}

/// The states that a loop has met, and where one round takes each.
struct Steps<'p> {
    body: Body<'p>,
    rows: Rows,
    /// Where a round leads from a state whose tallies are 0, which serves for any other tallies.
    untallied: FxHashMap<Vec<Value>, States>,
    walk: Walk,
    /// Some step cannot be reused, so the loop goes statement by statement.
    abandoned: bool,
}

/// Whether states can stand for those of any round.
fn reusable(states: &States) -> bool {
    !states.holds().any(Holds::IDENTITY)
}

/// Adds to each state's tallies those of `start`, and says whether all the numbers are small.
fn add_tallies(states: &mut States, tallies: &[Slot], start: &[Value]) -> bool {
    (0..states.len())
        .cartesian_product(tallies)
        .all(|(place, &tally)| {
            let (Value::Whole(gain), Value::Whole(before)) =
                (&mut states.row_mut(place)[tally], &start[tally])
            else {
                return false;
            };
            gain.checked_add(*before).map(|sum| *gain = sum).is_some()
        })
}

impl Evaluator<'_> {
    #[inline(never)]
    pub fn counted_loop(
        &self,
        slot: Slot,
        list: &Expression,
        body: Body,
        states: &mut States,
    ) -> Result<()> {
        let flow = body.flow;
        let reads_item = flow.demand.reads != Reads::Never;
        let lists = self.each_state(states, &|row| {
            self.map(&self.plain(list, row)?, |value| {
                let length = self
                    .expect_list(value)
                    .map_err(|stop| self.not_a_list(stop, list, row))?
                    .len();
                Ok(if reads_item {
                    value.clone()
                } else {
                    Value::Whole(length as i64)
                })
            })
        })?;
        if self.is_sum(body, &lists, states) {
            let counts: Vec<Odds> = lists
                .into_iter()
                .map(|counts| counts.packed().into())
                .collect();
            states.assign(self, &[slot], &counts, &flow.spent, true)?;
            return self.add_rounds(slot, body, states);
        }
        states.assign(self, &[slot], &lists, &flow.spent, true)?;
        if let Some(tally) = flow.unrolled_tally {
            self.roll_tally(tally, states)?;
        }

        let all = states.take();
        let mut groups: IndexMap<Value, States, FxBuildHasher> = IndexMap::default();
        for (row, weight) in all.rows() {
            let group = groups
                .entry(row[slot].clone())
                .or_insert_with(|| all.none_like());
            group.push(
                row.iter().enumerate().map(|(place, value)| {
                    if place == slot {
                        Value::Nothing
                    } else {
                        value.clone()
                    }
                }),
                weight.clone(),
            );
            group.defers &= all.len() == 1;
        }
        if reads_item {
            for (list, mut group) in groups {
                for item in list.items() {
                    (0..group.len()).for_each(|place| group.row_mut(place)[slot] = item.clone());
                    self.round(body, &mut group)?;
                }
                states.join(self, group)?;
            }
            self.note("round by round, merging equal states");
            return Ok(());
        }
        // Those with the most rounds start first, and the others join them, to end together.
        groups.sort_unstable_by(|a, _, b, _| b.cmp(a));
        let rounds: Vec<usize> = groups
            .keys()
            .filter_map(Value::small)
            .map(|rounds| rounds as usize)
            .chain([0])
            .collect();
        let mut steps = Steps {
            abandoned: rounds[0] < FEW_ROUNDS || self.sampler.active.get(),
            body,
            rows: Rows::new(all.width()),
            untallied: FxHashMap::default(),
            walk: Walk::default(),
        };
        states.defers &= all.len() == 1;
        for (group, pair) in groups.into_values().zip(rounds.windows(2)) {
            states.join(self, group)?;
            self.same_rounds(pair[0] - pair[1], &mut steps, states)?;
        }
        states.defers = all.defers;
        let reused = !steps.abandoned && steps.rows.len() > 0;
        self.note(if reused {
            "each state's step worked out once, and reused in every round"
        } else {
            "round by round, merging equal states"
        });
        Ok(())
    }

    /// A pool has become its total by the time that it proves to be no list.
    #[cold]
    fn not_a_list(&self, stop: Stop, list: &Expression, row: &[Value]) -> Stop {
        let stop = match self.evaluate(list, row) {
            Ok(odds) if odds.holds().any(Holds::POOL) => error_with(
                "`for` needs a list, but gets a pool, whose dice come in no order",
                "To go through its dice, highest first, put it in `sorted(…)`. For that many rounds, write `1..` before it.",
            ),
            _ => stop,
        };
        self.locate(stop, list.span)
    }

    fn round(&self, body: Body, states: &mut States) -> Result<()> {
        self.budget.spend(50)?;
        self.run(body.statements, states)?;
        self.list_pools(states, &body.flow.carried)
    }

    fn same_rounds(&self, mut rounds: usize, steps: &mut Steps, states: &mut States) -> Result<()> {
        while rounds > 0 && !states.is_empty() {
            if !steps.abandoned && states.len() > 1 && reusable(states) {
                rounds = self.known_rounds(rounds, steps, states)?;
            } else {
                self.round(steps.body, states)?;
                rounds -= 1;
            }
        }
        Ok(())
    }

    /// Pushes weight along remembered steps, and gives the number of rounds that it could not take.
    fn known_rounds(
        &self,
        mut rounds: usize,
        steps: &mut Steps,
        states: &mut States,
    ) -> Result<usize> {
        let start = states.take();
        for (row, weight) in start.rows() {
            let state = steps.rows.number(row.iter().cloned());
            steps.walk.put(state, weight);
        }
        while rounds > 0 {
            for state in steps.walk.missing() {
                if !steps.abandoned {
                    self.work_out_step(state, steps)?;
                }
            }
            if steps.abandoned {
                break;
            }
            states.total *= steps.walk.step(&self.budget)?;
            check_bits(states.total.bit_len())?;
            rounds -= 1;
        }
        for (state, weight) in steps.walk.drain() {
            states.push(steps.rows.row(state).iter().cloned(), weight);
        }
        Ok(rounds)
    }

    fn work_out_step(&self, state: usize, steps: &mut Steps) -> Result<()> {
        let Some(next) = self.step_from(state, steps)? else {
            steps.abandoned = true;
            return Ok(());
        };
        let edges = next
            .rows()
            .map(|(row, weight)| (steps.rows.number(row.iter().cloned()), weight.clone()))
            .collect();
        Ok(steps
            .walk
            .set_row(state, edges, &next.total, &self.budget)?)
    }

    /// Where one round leads from a state, unless that is no use in other rounds.
    fn step_from(&self, state: usize, steps: &mut Steps) -> Result<Option<States>> {
        let (body, start) = (steps.body, steps.rows.row(state));
        let play = |row: &[Value]| {
            let mut next = States::one(row, self.new_identity());
            next.defers = false;
            self.round(body, &mut next)?;
            next.reduce();
            let is_wide = next.len() > MOST_EDGES && body.statements.len() > 1;
            Ok((reusable(&next) && !is_wide).then_some(next))
        };
        let tallies = &body.flow.tallies;
        if tallies.is_empty()
            || !tallies
                .iter()
                .all(|&tally| matches!(start[tally], Value::Whole(_)))
        {
            return play(start);
        }
        let mut bare = start.to_vec();
        tallies.iter().for_each(|&tally| bare[tally] = Value::ZERO);
        let mut next = match steps.untallied.entry(bare) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => match play(new.key())? {
                Some(next) => new.insert(next).clone(),
                None => return Ok(None),
            },
        };
        match add_tallies(&mut next, tallies, start) {
            true => Ok(Some(next)),
            false => play(start),
        }
    }
}
