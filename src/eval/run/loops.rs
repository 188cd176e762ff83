//! `repeat` and `while`. The states that enter a loop are grouped by what it does not change, and
//! each group is one Markov chain.

use dashu_int::UBig;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{
    map::{Round, first_value},
    states::{States, bundle},
};
use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::Result,
        value::{Odds, Outcome, Spread, Value, Values},
    },
    plan::{Flow, Operator, Statement},
};

impl Evaluator<'_> {
    #[inline(never)]
    pub fn solve_loop(
        &self,
        statement: &Statement,
        round: Round,
        states: &mut States,
    ) -> Result<()> {
        if self.sampler.active.get() {
            return self.play_loop(round, states);
        }
        let flow = &statement.flow;
        self.list_pools(states, &flow.carried)?;
        group_starts(flow, states);
        let results = self.each_state(states, &|row| {
            let starts = flow
                .carried
                .first()
                .map_or(Value::list([]), |&slot| row[slot].clone());
            let key: Values = flow
                .inputs
                .iter()
                .map(|&slot| row[slot].clone())
                .chain(flow.tallies.iter().map(|&slot| first_value(&row[slot])))
                .chain([starts.clone()])
                .collect();
            let endings = self.remember(Site::of(statement), &key, || {
                self.solve_chain(statement, round, row, &Odds::unpack(&starts))
            })?;
            if flow.tallies.iter().all(|&slot| row[slot].is_zero()) {
                return Ok(endings);
            }
            self.map(&endings, |ending| self.add_to_tallies(flow, row, ending))
        })?;
        states.assign(self, &flow.results, &results, &flow.dead, true)
    }

    /// A chain's tallies start at 0, so the amounts that they held before are added afterwards.
    fn add_to_tallies(&self, flow: &Flow, row: &[Value], ending: &Value) -> Result<Value> {
        let values = if flow.results.len() == 1 {
            std::slice::from_ref(ending)
        } else {
            ending.items()
        };
        let result = |(&slot, value): (&usize, &Value)| match flow.tallies.contains(&slot)
            && row[slot].is_amount()
        {
            true => self.operate(Operator::Add, &row[slot], value),
            false => Ok(value.clone()),
        };
        let results: Values = flow.results.iter().zip(values).map(result).try_collect()?;
        Ok(bundle(results.into_iter()))
    }

    /// Runs one round. The states that leave the loop are taken out, and the rest go on.
    pub fn one_round(
        &self,
        (before, until, after): Round,
        states: &mut States,
        mut run: impl FnMut(&[Statement], &mut States) -> Result<()>,
    ) -> Result<States> {
        self.budget.spend(50)?;
        run(before, states)?;
        let leaving = self.split(until, states)?;
        run(after, states)?;
        Ok(leaving)
    }

    fn play_loop(&self, round: Round, states: &mut States) -> Result<()> {
        loop {
            let leaving = self.one_round(round, states, |body, states| self.run(body, states))?;
            if states.is_empty() {
                *states = leaving;
                return Ok(());
            }
        }
    }
}

/// Leaves one state for each group. Its first carried slot holds the group's starts, as lists of
/// the carried values, with weights that are the states' own.
fn group_starts(flow: &Flow, states: &mut States) {
    let Some(&first) = flow.carried.first() else {
        return;
    };
    let all = states.take();
    let mut groups: IndexMap<Vec<Value>, Vec<Outcome>, FxBuildHasher> = IndexMap::default();
    for (row, weight) in all.rows() {
        let mut shared = row.to_vec();
        let start = Value::list(
            flow.carried
                .iter()
                .map(|&slot| std::mem::take(&mut shared[slot])),
        );
        groups
            .entry(shared)
            .or_default()
            .push((start, weight.clone()));
    }
    for (mut row, mut starts) in groups {
        let weight;
        (row[first], weight) = match starts.len() {
            1 => starts.swap_remove(0),
            _ => (
                Odds::from(Spread::new(starts, UBig::ONE)).packed(),
                UBig::ONE,
            ),
        };
        states.push(row, weight);
    }
}
