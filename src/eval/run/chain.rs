//! Solving a loop as a Markov chain over its explored states.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    map::{Map, Round, first_value, in_state},
    rows::Rows,
    states::bundle,
    tallies::Channels,
};
use crate::{
    dist::chain::{self, Chain, Failure},
    eval::{
        evaluator::Evaluator,
        odds::Mixer,
        stop::{Result, Stop, error_with},
        value::{Odds, Value},
    },
    plan::{Slot, Statement},
};

impl Evaluator<'_> {
    /// The distribution of the loop's results, with its tallies counted from 0.
    pub fn solve_chain(
        &self,
        statement: &Statement,
        round: Round,
        base: &[Value],
        starts: &Odds,
    ) -> Result<Odds> {
        let flow = &statement.flow;
        // Tallies that turn out not to suit the solver are carried like any other variable.
        let (mut demoted, mut is_endless): (Vec<Slot>, _) = (Vec::new(), false);
        loop {
            let tallies = flow
                .tallies
                .iter()
                .copied()
                .filter(|slot| !demoted.contains(slot))
                .collect_vec();
            let untouched = tallies
                .iter()
                .copied()
                .filter(|&slot| !base[slot].is_amount())
                .collect_vec();
            let (mut counted, mut results) = (flow.results.clone(), flow.results.clone());
            counted.retain(|slot| tallies.contains(slot));
            results.retain(|slot| !tallies.contains(slot) || untouched.contains(slot));
            let also_carried = [&demoted[..], &untouched].concat();
            let mut row = base.to_vec();
            tallies.iter().for_each(|&slot| row[slot] = Value::ZERO);
            let mut map = Map {
                round,
                base,
                row,
                states: Rows::new(flow.carried.len() + also_carried.len()),
                exits: Rows::new(results.len()),
                gains: Rows::new(counted.len()),
                carried: flow.carried.iter().chain(&also_carried).copied().collect(),
                results,
                counted,
                untouched,
                repeatable: FxHashSet::default(),
                starts: Vec::new(),
                chain: Chain::default(),
                shifts: flow.shifts.as_deref().filter(|_| also_carried.is_empty()),
                rounds: Default::default(),
                last_round: 0,
                kept: 0,
            };
            for (start, weight) in starts.iter() {
                let values = start
                    .items()
                    .iter()
                    .map(in_state)
                    .chain(also_carried.iter().map(|&slot| first_value(&base[slot])));
                map.starts
                    .push((map.states.number(values) as u32, weight.clone()));
            }
            self.explore(statement, &mut map, is_endless)?;
            match Channels::of(self, map.gains.iter(), map.counted.len())? {
                Ok((channels, gains)) => {
                    map.chain.gains = gains;
                    return self.solve_explored(statement, map, &channels);
                }
                Err(place) => {
                    is_endless |= map.is_endless(place);
                    demoted.push(map.counted[place]);
                }
            }
        }
    }

    fn solve_explored(
        &self,
        statement: &Statement,
        mut map: Map,
        channels: &Channels,
    ) -> Result<Odds> {
        map.chain.tallies = channels.len();
        let depth = if channels.len() > 0 {
            self.consult_depth()
        } else {
            self.depth.get()
        };
        let solution = chain::solve(
            &map.chain,
            &map.starts,
            depth.horizon,
            depth.moments,
            &self.budget,
        )
        .map_err(|failure| match failure {
            Failure::Stuck(state) => self.stuck(&map, state as usize),
            Failure::Exhausted(exhausted) => exhausted.into(),
        })?;
        self.note(solution.method);
        let mut mixer = Mixer::new(self);
        for ending in solution.endings {
            let mut tallies = channels.join(self, &ending.tallies)?.into_iter();
            let mut others = map.exits.row(ending.exit as usize).iter().cloned();
            let value = |slot| {
                let tally = map.counted.contains(slot).then(|| tallies.next()).flatten();
                let other = map.results.contains(slot).then(|| others.next()).flatten();
                match (tally, other) {
                    (Some(tally), other) if other.as_ref().is_none_or(Value::is_amount) => tally,
                    (_, other) => other.unwrap_or_default(),
                }
            };
            mixer.add(
                bundle(statement.flow.results.iter().map(value)),
                ending.weight,
            )?;
        }
        mixer.finish(solution.scale)
    }

    fn stuck(&self, map: &Map, state: usize) -> Stop {
        let message = match self.spell_state(map, state) {
            state if state.is_empty() => "this loop never ends".to_owned(),
            state => format!("this loop can go on for ever: once {state}, it never ends"),
        };
        error_with(
            message,
            "Check that every state has some chance of ending it, or count the rounds in a `var` and stop at a limit.",
        )
    }
}
