//! Folds that do by hand what `sets` or `straight` does, and so can take their short cuts.
//!
//! A function that ignores the face is tried on each step of the built-in's own state machine. If it
//! keeps in step with that, however it is worded, its result follows from the built-in's answer.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::steps::MOST_TRIES;
use crate::eval::{
    evaluator::Evaluator,
    memo::Site,
    stop::{Result, tried},
    value::{Ask, Fold, Odds, Stream, Unrolled, Value, Visits},
};

/// A machine has about half the square of its largest answer in steps.
const LARGEST_ANSWER: u64 = (2 * MOST_TRIES).isqrt();

#[derive(Clone, Copy, PartialEq)]
enum Machine {
    /// The largest set, fed the count of each face that shows.
    Showing,
    /// The same, fed the count of every face.
    EveryFace,
    /// The same, fed the sizes of the sets, largest first.
    Sizes,
    /// The longest run, fed whether each face in a row shows.
    Straight,
}

/// The answer so far, and a straight's current run.
type Memory = [u64; 2];

impl Machine {
    /// The machine that is fed what a fold is, and the largest answer that it can give.
    fn like(pool: &Unrolled, visits: &Visits) -> Option<(Machine, u64)> {
        let is_in = |faces: &[Value]| {
            pool.possible_members()
                .iter()
                .all(|face| faces.contains(face))
        };
        let are_neighbours = |pair: &[Value]| match pair {
            [Value::Whole(face), Value::Whole(next)] => face.abs_diff(*next) == 1,
            _ => false,
        };
        let machine = match (visits, pool.shape.stream()) {
            (Visits::Members, None) if pool.is_sets() => Machine::Sizes,
            (Visits::Showing, Some(_)) => Machine::Showing,
            (Visits::Faces(faces), Some(stream))
                if faces.items().len() as u64 <= LARGEST_ANSWER && is_in(faces.items()) =>
            {
                let is_row = faces.items().windows(2).all(are_neighbours);
                if is_row && matches!(stream, Stream::Unique(_)) {
                    return Some((
                        Machine::Straight,
                        pool.most().min(faces.items().len() as u64),
                    ));
                }
                Machine::EveryFace
            }
            _ => return None,
        };
        (pool.most() <= LARGEST_ANSWER).then_some((machine, pool.most()))
    }

    fn counts(self, [answer, run]: Memory, most: u64) -> RangeInclusive<u64> {
        match self {
            Machine::EveryFace => 0..=most - answer,
            Machine::Sizes if answer > 0 => 1..=answer.min(most - answer),
            Machine::Showing | Machine::Sizes => 1..=most - answer,
            Machine::Straight if run == answer => 0..=u64::from(run < most),
            Machine::Straight => 0..=u64::from(answer + run < most),
        }
    }

    fn feed(self, [answer, run]: Memory, count: u64) -> Memory {
        match self {
            Machine::Straight if count > 0 => [answer.max(run + 1), run + 1],
            _ => [answer.max(count), 0],
        }
    }
}

impl Evaluator<'_> {
    /// A fold's result by way of the built-in that it imitates, if there is one.
    pub(super) fn imitated(&self, pool: &Unrolled, fold: &Fold) -> Result<Option<Odds>> {
        let is_blind = self.ignores(&fold.function, 1);
        let Some((machine, most)) = Machine::like(pool, &fold.visits)
            .filter(|&(machine, _)| is_blind || machine == Machine::Sizes)
        else {
            return Ok(None);
        };
        let key = [
            fold.start.clone(),
            fold.function.clone(),
            Value::integer(most),
        ];
        let results = self.remember(Site::Imitation(machine as u8), &key, || {
            let results = self.results_by_answer(fold, machine, most)?;
            Ok(results.map_or(Value::Nothing, Value::list).into())
        })?;
        let Odds::Sure(Value::List(results)) = results else {
            return Ok(None);
        };
        let largest = |sets: &Unrolled| self.totals(&self.ask(sets, Ask::LargestSets(1))?, false);
        let answers = match machine {
            Machine::Straight => self.straight_unrolled(pool)?,
            Machine::Sizes => Some(largest(pool)?),
            _ => pool.sets().as_ref().map(largest).transpose()?,
        };
        let result =
            |answer: &Value| Ok(results.items[answer.small().unwrap_or(0) as usize].clone());
        answers
            .map(|answers| self.map(&answers, result))
            .transpose()
    }

    /// The fold's result for each answer from 0 to `most`, if the answer settles it.
    fn results_by_answer(
        &self,
        fold: &Fold,
        machine: Machine,
        most: u64,
    ) -> Result<Option<Vec<Value>>> {
        let mut states = IndexMap::<Memory, Value, FxBuildHasher>::default();
        states.insert([0, 0], fold.start.clone());
        let (mut results, mut place) = (Vec::new(), 0);
        while let Some((&memory, state)) = states.get_index(place) {
            let (state, result) = (state.clone(), self.fold_result(fold, state));
            // Each answer is first met after the one below it.
            match results.get(memory[0] as usize) {
                Some(known) if *known != result => return Ok(None),
                Some(_) => {}
                None => results.push(result),
            }
            for count in machine.counts(memory, most) {
                self.budget.spend(20)?;
                let (face, fed) = (Value::Whole(count as i64), machine.feed(memory, count));
                let counts = &[count][..usize::from(machine != Machine::Sizes)];
                match tried(self.fold_step(fold, state.clone(), &face, counts))?.flatten() {
                    Some(next) if *states.entry(fed).or_insert_with(|| next.clone()) == next => {}
                    _ => return Ok(None),
                }
            }
            place += 1;
        }
        Ok(Some(results))
    }
}
