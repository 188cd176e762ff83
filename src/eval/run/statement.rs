//! Statements: each turns one distribution over the slots into another, and forgets what is dead.

use dashu_int::UBig;

use super::{
    counted::Body,
    states::{States, bundle},
};
use crate::{
    eval::{
        evaluator::Evaluator,
        odds::{Mixer, least_common_multiple},
        stop::{Result, Stop, error_with, explored},
        value::{Holds, Odds, Small, Value},
    },
    plan::{Action, Demand, Expression, Fields, Flow, Reads, Slot, Statement},
    source::Span,
};

/// A pool with no more rolls than this is listed when it is named, which is quicker than asking it
/// questions one by one.
const FEW_ROLLS: f64 = 32.0;
/// How often a sampled play tries a block before it decides that a `given` never holds.
const MOST_TRIES: u32 = 1_000_000;

impl Evaluator<'_> {
    #[inline(never)]
    pub fn block(
        &self,
        statements: &[Statement],
        result: &Expression,
        frame: &[Value],
    ) -> Result<Odds> {
        if let [earlier @ .., last] = statements
            && let (Action::Set(slot, value), true) = (&last.action, result.simple)
            && let Demand {
                reads: Reads::Often,
                as_pool: false,
                fields,
            } = last.flow.demand
        {
            // A little arithmetic is quicker than a state for each outcome of the last roll.
            let states = self.scope(earlier, frame, true)?;
            return self.gather(states, self.slot_names(), |row| {
                self.for_each_outcome(*slot, &self.plain_fields(value, fields, row)?, result, row)
            });
        }
        let states = self.scope(statements, frame, true)?;
        self.gather(states, self.slot_names(), |row| self.evaluate(result, row))
    }

    /// Mixes a result over the outcomes of a roll, each of which a slot holds in turn.
    fn for_each_outcome(
        &self,
        slot: Slot,
        roll: &Odds,
        result: &Expression,
        row: &[Value],
    ) -> Result<Odds> {
        let (mut row, name) = (row.to_vec(), self.slot_names()[slot].as_ref());
        let mut mixer = Mixer::new(self);
        for (outcome, weight) in roll.iter() {
            row[slot] = outcome.clone();
            if let Some(small) = self.quick(result, &row) {
                mixer.add(small.into(), weight.clone())?;
                continue;
            }
            let blame = |stop| match name {
                Some(name) if roll.count() > 1 => self.blame(stop, name, outcome),
                _ => stop,
            };
            if let Some(odds) = explored(self.evaluate(result, &row).map_err(blame))? {
                mixer.mix(odds, weight.clone())?;
            }
        }
        mixer.finish(roll.total().clone())
    }

    /// Runs statements from one state, so that a `given` among them filters only what they roll.
    fn scope(&self, statements: &[Statement], frame: &[Value], defers: bool) -> Result<States> {
        let logged = self.sampler.logged();
        for _ in 0..MOST_TRIES {
            let mut states = States::one(frame, self.new_identity());
            states.defers = defers;
            match self.run(statements, &mut states) {
                Err(Stop::Rejected) => self.sampler.forget(logged),
                result => return result.map(|()| states),
            }
        }
        let given = statements
            .iter()
            .find(|statement| matches!(statement.action, Action::Given(_)));
        let never = error_with(
            "this `given` did not hold in a million tries",
            "Check its condition, or solve the script instead of rolling it.",
        );
        Err(self.locate(never, given.map_or_else(Span::default, |given| given.span)))
    }

    pub fn run(&self, statements: &[Statement], states: &mut States) -> Result<()> {
        for statement in statements {
            if states.is_empty() {
                break;
            }
            let result = self.execute(statement, states);
            self.place_notes(statement.span);
            result.map_err(|stop| self.locate(stop, statement.span))?;
        }
        Ok(())
    }

    /// Runs a statement of plain bookkeeping in a lone state, and says whether it was one.
    #[inline]
    fn quick_statement(&self, statement: &Statement, states: &mut States) -> Result<bool> {
        let quick = |value: &Expression| value.simple.then(|| self.quick(value, states.row(0)))?;
        let dead = &statement.flow.dead;
        match &statement.action {
            Action::Set(slot, value) if let Some(small) = quick(value) => {
                let row = states.row_mut(0);
                row[*slot] = small.into();
                dead.iter().for_each(|&slot| row[slot] = Value::Nothing);
                self.budget.spend(10)?;
            }
            Action::Branch(arms, otherwise) => {
                let mut taken = otherwise;
                for (condition, body) in arms {
                    match quick(condition).and_then(Small::truth) {
                        Some(false) => continue,
                        Some(true) => taken = body,
                        None => return Ok(false),
                    }
                    break;
                }
                self.run(taken, states)?;
                states.forget(self, dead)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline]
    fn execute(&self, statement: &Statement, states: &mut States) -> Result<()> {
        if states.len() == 1 && self.quick_statement(statement, states)? {
            return Ok(());
        }
        let flow = &statement.flow;
        match &statement.action {
            Action::Set(slot, value) => return self.set(*slot, value, flow, states),
            Action::Branch(arms, otherwise) => self.branch(arms, otherwise, states)?,
            Action::Given(condition) => self.given(condition, states)?,
            Action::Scope(body) => self.nested_scope(body, flow, states)?,
            Action::For { slot, list, body } => self.counted_loop(
                *slot,
                list,
                Body {
                    statements: body,
                    flow,
                },
                states,
            )?,
            Action::Loop {
                before,
                until,
                after,
            } => self.solve_loop(statement, (before, until, after), states)?,
        }
        states.forget(self, &flow.dead)
    }

    #[inline(never)]
    fn set(&self, slot: Slot, value: &Expression, flow: &Flow, states: &mut States) -> Result<()> {
        let Demand {
            reads,
            as_pool,
            fields,
        } = flow.demand;
        let defers = reads == Reads::Once && states.defers && states.len() == 1;
        let stays_pool = as_pool || defers && fields == Fields::ALL || reads == Reads::Never;
        let name = self.new_identity();
        let results = self.each_state(states, &|row| {
            let odds = if stays_pool {
                self.explored_pools(self.evaluate(value, row)?)?
            } else {
                self.plain_fields(value, fields, row)?
            };
            match reads {
                Reads::Never if odds.can_wait() => Ok(Value::Nothing.into()),
                _ if defers && odds.can_wait() => Ok(odds.packed().into()),
                Reads::Often if odds.holds().any(Holds::POOL) => {
                    self.name_pools(&odds, name, FEW_ROLLS)
                }
                _ => Ok(odds),
            }
        })?;
        self.place_notes(value.span);
        states.assign(self, &[slot], &results, &flow.dead, flow.forgets)
    }

    #[inline(never)]
    fn branch(
        &self,
        arms: &[(Expression, Vec<Statement>)],
        otherwise: &[Statement],
        states: &mut States,
    ) -> Result<()> {
        let (mut done, defers) = (states.none_like(), states.defers);
        for (condition, body) in arms {
            let mut taken = self.split(condition, states)?;
            // With a state elsewhere, a roll kept whole would stop the two from merging.
            states.defers &= taken.is_empty();
            taken.defers &= states.is_empty();
            self.run(body, &mut taken)?;
            done.join(self, taken)?;
        }
        self.run(otherwise, states)?;
        states.defers = defers;
        states.join(self, done)
    }

    /// Takes out the states in which a condition holds.
    pub fn split(&self, condition: &Expression, states: &mut States) -> Result<States> {
        let results = self.each_state(states, &|row| self.condition(condition, row))?;
        let all = |wanted| {
            results
                .iter()
                .all(|odds| matches!(odds, Odds::Sure(Value::Truth(truth)) if *truth == wanted))
        };
        if all(false) {
            return Ok(states.none_like());
        }
        if all(true) {
            return Ok(states.take());
        }
        let old = states.take();
        let scale = least_common_multiple(self, results.iter().map(Odds::total))?;
        states.scale(self, &scale)?;
        let mut taken = states.none_like();
        for ((row, weight), odds) in old.rows().zip(&results) {
            for (truth, share) in odds.iter() {
                self.spend_on(weight)?;
                let side = if matches!(truth, Value::Truth(true)) {
                    &mut taken
                } else {
                    &mut *states
                };
                let weight = if scale.is_one() {
                    weight.clone()
                } else {
                    weight * (share * &scale / odds.total())
                };
                side.push(row.iter().cloned(), weight);
            }
        }
        Ok(taken)
    }

    /// The states are the whole of their block, so dropping weight from the total conditions them.
    #[inline(never)]
    fn given(&self, condition: &Expression, states: &mut States) -> Result<()> {
        let mut kept = self.split(condition, states)?;
        kept.total -= states.rows().map(|(_, weight)| weight).sum::<UBig>();
        if kept.total.is_zero() {
            return Err(if self.sampler.active.get() {
                Stop::Rejected
            } else {
                error_with(
                    "this `given` can never hold",
                    "A `given` keeps the plays of its own block in which it holds. To filter a roll, make that roll inside the same block.",
                )
            });
        }
        *states = kept;
        Ok(())
    }

    #[inline(never)]
    fn nested_scope(&self, body: &[Statement], flow: &Flow, states: &mut States) -> Result<()> {
        let results = self.each_state(states, &|row| {
            let inner = self.scope(body, row, false)?;
            let mut mixer = Mixer::new(self);
            for (row, weight) in inner.rows() {
                mixer.add(
                    bundle(flow.results.iter().map(|&slot| row[slot].clone())),
                    weight.clone(),
                )?;
            }
            mixer.finish(inner.total)
        })?;
        states.assign(self, &flow.results, &results, &flow.dead, true)
    }
}
