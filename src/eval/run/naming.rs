//! Named pools in a block's states.
//!
//! Naming a pool does not roll it. When a state asks the pool something that it has not been asked,
//! evaluation stops with a [`Need`]; the state is split by the possible answers, given the earlier
//! ones, and each part is tried again. So a block tells apart only the rolls that it must.

use std::rc::Rc;

use dashu_base::Gcd;
use dashu_int::UBig;

use super::states::States;
use crate::{
    eval::{
        evaluator::Evaluator,
        odds::{Mixer, least_common_multiple},
        pool::Together,
        stop::{Result, Stop},
        value::{Holds, Need, Odds, Operands, Question, Unrolled, Value},
    },
    plan::{Slot, SlotName},
    stack,
};

/// After this many questions, a pool with few enough rolls is listed instead.
const MANY_QUESTIONS: usize = 3;
const FEW_ROLLS: f64 = 2_000.0;
/// With each further question, so many times as many rolls are few, up to the most.
const GROWTH: f64 = 4.0;
const MOST_ROLLS: f64 = 200_000.0;

/// The first named pool in some values that passes a test.
fn find_pool(values: &[Value], test: impl Fn(&Unrolled) -> bool) -> Option<Rc<Unrolled>> {
    let mut found = None;
    for value in values {
        value.visit(Holds::NAMED, &mut |part| match part {
            Value::Unrolled(pool) if found.is_none() && test(pool) => found = Some(pool.clone()),
            _ => {}
        });
    }
    found
}

/// A row in which the named pools that `change` takes up are replaced.
fn change_pools<'r>(
    row: &'r [Value],
    change: impl Fn(&Unrolled) -> Option<Value> + 'r,
) -> impl Iterator<Item = Value> + 'r {
    row.iter().map(move |value| {
        value.replace(Holds::NAMED, &mut |part| match part {
            Value::Unrolled(pool) => change(pool).unwrap_or_else(|| part.clone()),
            _ => part.clone(),
        })
    })
}

impl Evaluator<'_> {
    /// Computes something for each state. States that need it are split first, and those left
    /// unexplored are dropped.
    pub fn each_state(
        &self,
        states: &mut States,
        compute: &dyn Fn(&[Value]) -> Result<Odds>,
    ) -> Result<Operands> {
        let mut results = Operands::with_capacity(states.len());
        let mut next = 0;
        while next < states.len() {
            match compute(states.row(next)) {
                Ok(odds) => {
                    states.swap(results.len(), next);
                    results.push(odds);
                }
                Err(Stop::Unsettled) => {}
                Err(Stop::Need(need)) => self.meet(need, states, next)?,
                Err(stop) => return Err(self.blame_state(stop, states, next, self.slot_names())),
            }
            next += 1;
        }
        states.truncate(results.len());
        Ok(results)
    }

    /// Mixes a block's result over its states.
    pub fn gather(
        &self,
        mut states: States,
        names: &[SlotName],
        result: impl Fn(&[Value]) -> Result<Odds>,
    ) -> Result<Odds> {
        let first_name = states.first_name;
        let result = |row: &[Value]| self.release(result(row)?, first_name);
        if states.len() == 1 && *states.weight(0) == states.total {
            match result(states.row(0)) {
                Err(Stop::Need(_)) => {}
                result => return result,
            }
        }
        let mut mixer = Mixer::new(self);
        for place in 0..states.len() {
            self.gather_state(&mut states, place, names, &result, &mut mixer)?;
        }
        mixer.finish(states.total)
    }

    /// The parts of a state that splits are mixed in and dropped before the next state's are made.
    fn gather_state(
        &self,
        states: &mut States,
        place: usize,
        names: &[SlotName],
        result: &dyn Fn(&[Value]) -> Result<Odds>,
        mixer: &mut Mixer,
    ) -> Result<()> {
        let need = match result(states.row(place)) {
            Ok(odds) => return mixer.mix(odds, states.weight(place).clone()),
            Err(Stop::Unsettled) => return Ok(()),
            Err(Stop::Need(need)) => need,
            Err(stop) => return Err(self.blame_state(stop, states, place, names)),
        };
        let (parts, total) = (states.len(), states.total.clone());
        self.meet(need, states, place)?;
        if states.total != total {
            mixer.multiply(&(&states.total / total))?;
        }
        stack::with_room(|| {
            (parts..states.len())
                .try_for_each(|part| self.gather_state(states, part, names, result, mixer))
        })?;
        states.truncate(parts);
        Ok(())
    }

    /// Adds to an error the names in which this state differs from some other.
    #[cold]
    fn blame_state(&self, stop: Stop, states: &States, place: usize, names: &[SlotName]) -> Stop {
        let varies = |slot: Slot| {
            states
                .rows()
                .take(10_000)
                .any(|(row, _)| row[slot] != states.row(place)[slot])
        };
        let named = names
            .iter()
            .zip(states.row(place))
            .enumerate()
            .filter(|&(slot, _)| varies(slot));
        named.fold(stop, |stop, (_, (name, value))| {
            name.iter()
                .fold(stop, |stop, name| self.blame(stop, name, value))
        })
    }

    /// Adds the states that a state splits into, or passes the need on if the pool is not theirs.
    #[inline(never)]
    fn meet(&self, need: Box<Need>, states: &mut States, place: usize) -> Result<()> {
        let first_name = states.first_name;
        let owned = |pool: &Unrolled| pool.name >= first_name;
        match &*need {
            Need::Answer(pool, question) if owned(pool) => {
                self.split_by_answer(pool, question, states, place)
            }
            Need::Together(first, second) if owned(first) && owned(second) => {
                let (together, row) = (
                    Together::new(self, first, second)?,
                    states.row(place).to_vec(),
                );
                states.push(
                    change_pools(&row, |pool| together.adopt(pool)),
                    states.weight(place).clone(),
                );
                Ok(())
            }
            Need::Together(first, second) if owned(first) || owned(second) => {
                Err(self.need_members(if owned(first) { second } else { first }))
            }
            _ => Err(Stop::Need(need)),
        }
    }

    fn split_by_answer(
        &self,
        pool: &Unrolled,
        question: &Rc<Question>,
        states: &mut States,
        place: usize,
    ) -> Result<()> {
        let row = states.row(place).to_vec();
        let listable = |further: usize| {
            let few_rolls = MOST_ROLLS.min(FEW_ROLLS * libm::pow(GROWTH, further as f64));
            find_pool(&row, |other| {
                other.name == pool.name
                    && other.has_at_most(few_rolls)
                    && other.answer(&Question::members(other)).is_none()
            })
        };
        let whole = pool
            .facts()
            .len()
            .checked_sub(MANY_QUESTIONS)
            .and_then(listable);
        let question = whole.map_or_else(
            || question.clone(),
            |whole| Rc::new(Question::members(&whole)),
        );
        let (answers, weight_so_far) = self.possible_answers(pool, &question)?;
        if !(states.weight(place) % &weight_so_far).is_zero() {
            self.make_divisible(pool.name, &weight_so_far, states, place)?;
        }
        let factor = states.weight(place) / weight_so_far;
        self.afford_outcomes(
            answers.len() as f64,
            128.0 * row.len() as f64 + 2500.0,
            500.0,
        )?;
        for (answer, weight) in answers.iter() {
            self.spend_on(weight)?;
            self.budget.spend(200)?;
            let known = self.learn(pool, &question, answer, weight);
            let changed = change_pools(&row, |other| {
                (other.name == pool.name).then(|| other.knowing(&known))
            });
            states.push(
                changed,
                if factor.is_one() {
                    weight.clone()
                } else {
                    &factor * weight
                },
            );
        }
        Ok(())
    }

    /// Scales the weights so that each state from here on can be split on its pool of this name.
    /// Doing that for one state at a time would go over all the weights each time.
    fn make_divisible(
        &self,
        name: u64,
        first: &UBig,
        states: &mut States,
        from: usize,
    ) -> Result<()> {
        let mut factors = vec![first / first.gcd(states.weight(from))];
        for (row, weight) in states.rows().skip(from + 1) {
            let Some(pool) = find_pool(row, |pool| pool.name == name) else {
                continue;
            };
            let divisor = self.weight_so_far(&pool)?;
            self.spend_on_division(divisor.as_words().len())?;
            factors.push(&divisor / (&divisor).gcd(weight));
        }
        states.scale(self, &least_common_multiple(self, &factors)?)
    }

    /// Lets a block's result leave it. A pool that the block named keeps what is known of it, and
    /// is rolled by whoever reads it next.
    #[inline]
    pub fn release(&self, odds: Odds, first_name: u64) -> Result<Odds> {
        if !odds.holds().any(Holds::NAMED) {
            return Ok(odds);
        }
        self.map(&odds, |value| match value {
            Value::Unrolled(pool) if pool.name >= first_name => Ok(pool.renamed(0)),
            _ => match find_pool(value.items(), |pool| pool.name >= first_name) {
                Some(pool) => Err(self.need_members(&pool)),
                None => Ok(value.clone()),
            },
        })
    }

    /// Lists the named pools in some slots, so that states of different rounds can be the same.
    #[inline]
    pub fn list_pools(&self, states: &mut States, slots: &[Slot]) -> Result<()> {
        let named = |row: &[Value]| {
            slots
                .iter()
                .any(|&slot| row[slot].holds().any(Holds::NAMED))
        };
        if !states.rows().any(|(row, _)| named(row)) {
            return Ok(());
        }
        let first_name = states.first_name;
        let list = |row: &[Value]| {
            let values: Vec<Value> = slots.iter().map(|&slot| row[slot].clone()).collect();
            find_pool(&values, |pool| pool.name >= first_name)
                .map_or(Ok(Value::Nothing.into()), |pool| {
                    Err(self.need_members(&pool))
                })
        };
        self.each_state(states, &list)?;
        states.forget(self, &[])
    }
}
