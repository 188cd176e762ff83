//! `for` loops whose body only adds. Their rounds are independent, so what they gain is a sum of dice.

use dashu_int::UBig;

use super::{
    counted::Body,
    states::{States, bundle, pick},
};
use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        odds::Mixer,
        stop::Result,
        value::{Holds, Odds, Value},
    },
    plan::{Action, Operator, Reads, Slot, Statement},
};

/// Fewer items than this do not repay a sum for each state.
const FEW_ITEMS: usize = 8;

impl Evaluator<'_> {
    /// Whether a loop is such a sum. `lists` holds its list in each state, or else that list's length.
    pub fn is_sum(&self, body: Body, lists: &[Odds], states: &States) -> bool {
        let flow = body.flow;
        let hold = |slots: &[Slot], flags| {
            states
                .rows()
                .any(|(row, _)| Holds::of(slots.iter().map(|&slot| &row[slot])).any(flags))
        };
        // A named pool would have to remember its answers from every round, and several tallies
        // may be independent, which a sum of records would lose.
        let suits_items = || {
            let is_long = |list: &Value| {
                list.items().len() >= FEW_ITEMS && !list.holds().any(Holds::IDENTITY)
            };
            lists.iter().all(|lists| lists.sure().is_some_and(is_long))
                && !hold(&flow.inputs, Holds::NAMED)
                && flow.results.len() == 1
        };
        let has_rounds = |list: &Value| !list.is_zero();
        let can_add_to = |&tally: &Slot| {
            flow.results.contains(&tally)
                && body
                    .statements
                    .iter()
                    .any(|statement| statement.sets(tally))
                && lists
                    .iter()
                    .flat_map(Odds::iter)
                    .all(|(list, _)| has_rounds(list))
                || states.rows().all(|(row, _)| {
                    Odds::unpack(&row[tally])
                        .iter()
                        .all(|(start, _)| start.is_amount())
                })
        };
        flow.only_adds()
            && !self.sampler.active.get()
            && (flow.demand.reads == Reads::Never || suits_items())
            && !hold(&flow.inputs, Holds::OPEN)
            && flow.tallies.iter().all(can_add_to)
    }

    /// Rolls a tally that may have been kept whole, for a loop that turns out not to be a sum.
    pub fn roll_tally(&self, tally: Slot, states: &mut States) -> Result<()> {
        let rolls = self.each_state(states, &|row| self.plain_value(&Odds::unpack(&row[tally])))?;
        states.assign(self, &[tally], &rolls, &[], true)
    }

    /// What the rounds for some items add up to.
    fn gains_by_item(
        &self,
        slot: Slot,
        body: Body,
        row: &[Value],
        items: &[Value],
    ) -> Result<Odds> {
        let (mut row, mut runs) = (row.to_vec(), Vec::<(Odds, u64)>::new());
        for item in items {
            row[slot] = item.clone();
            let gains = self.gains(body, &row)?;
            match runs.last_mut() {
                Some((last, rounds)) if last.is_like(&gains) => *rounds += 1,
                _ => runs.push((gains, 1)),
            }
        }
        runs.iter()
            .try_fold(Value::ZERO.into(), |sum, (gains, rounds)| {
                self.add(&sum, &self.repeat(gains, *rounds)?)
            })
    }

    pub fn add_rounds(&self, slot: Slot, body: Body, states: &mut States) -> Result<()> {
        let flow = body.flow;
        let results = self.each_state(states, &|row| {
            let mut key = pick(row, &flow.inputs);
            key.push(row[slot].clone());
            let gains = self.remember(Site::of(flow), &key, || self.all_gains(slot, body, row))?;
            let starts = flow
                .results
                .iter()
                .map(|&tally| self.plain_value(&Odds::unpack(&row[tally])));
            let operands: Vec<Odds> = starts.chain([Ok(gains)]).collect::<Result<_>>()?;
            if let [start, gains] = &operands[..] {
                return self.add(start, gains);
            }
            self.bind_all(&operands, &mut |values| {
                let (starts, gains) = values.split_at(flow.results.len());
                let sums = starts.iter().zip(0..).map(|(start, place)| {
                    self.operate(Operator::Add, start, &gains[0].field(place))
                });
                Ok(bundle(sums.collect::<Result<Vec<_>>>()?.into_iter()).into())
            })
        })?;
        self.note(match flow.demand.reads {
            Reads::Never => "one round's gains, summed as so many dice",
            _ => "each round's gains, summed as dice",
        });
        if let ([tally], [sum], true) = (
            &flow.results[..],
            &results[..],
            flow.defers_tally && states.defers,
        ) {
            states.row_mut(0)[*tally] = sum.clone().packed();
            return Ok(());
        }
        states.assign(self, &flow.results, &results, &flow.dead, true)
    }

    /// What all the rounds add, from a row whose slot for the item holds the list or its length.
    fn all_gains(&self, slot: Slot, body: Body, row: &[Value]) -> Result<Odds> {
        let rounds = Odds::unpack(&row[slot]);
        let counts: Vec<(u64, UBig)> = rounds
            .iter()
            .filter_map(|(count, weight)| Some((count.small()? as u64, weight.clone())))
            .collect();
        match (&rounds, &counts[..]) {
            (Odds::Sure(Value::List(list)), _) => self.gains_by_item(slot, body, row, &list.items),
            (_, [] | [(0, _)]) => Ok(rounds),
            (Odds::Sure(_), [(count, _)]) => self.repeat(&self.gains(body, row)?, *count),
            _ => self.compound(&counts, rounds.total(), &self.gains(body, row)?),
        }
    }

    /// What one round adds to a tally, or to several as a record with a field for each.
    fn gains(&self, body: Body, row: &[Value]) -> Result<Odds> {
        let (flow, mut states) = (body.flow, States::one(row, self.new_identity()));
        states.defers = false;
        flow.tallies
            .iter()
            .for_each(|&tally| states.row_mut(0)[tally] = Value::ZERO);
        if let (
            [tally],
            [
                Statement {
                    action: Action::Set(slot, sum),
                    ..
                },
            ],
        ) = (&flow.results[..], body.statements)
            && slot == tally
        {
            return Ok(self.plain(sum, states.row(0))?.reduced());
        }
        self.run(body.statements, &mut states)?;
        let mut mixer = Mixer::new(self);
        for (row, weight) in states.rows() {
            let gains = match flow.results[..] {
                [tally] => row[tally].clone(),
                _ => Value::record((0..).zip(flow.results.iter().map(|&tally| row[tally].clone()))),
            };
            mixer.add(gains, weight.clone())?;
        }
        Ok(mixer.finish(states.total)?.reduced())
    }
}
