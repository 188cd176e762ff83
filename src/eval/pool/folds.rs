//! Running a script's functions for the folds of a sweep, which knows their states only by number.

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{
    eval::{
        evaluator::Evaluator,
        stop::Result,
        value::{Fold, Holds, Odds, Value, Visits},
    },
    plan::{Demand, Operator, Reads},
};

/// How much wider than their number the gains may spread before a polynomial of them is mostly gaps.
const MOST_SPREAD: u64 = 32;

/// A gain, in units, and a state.
type Move = [i64; 2];

/// One fold, and what has been worked out of it. Each method gives `None` if the function rolls.
pub(super) struct Folding<'f> {
    fold: &'f Fold,
    /// How many counts of a face the function takes.
    counts: usize,
    /// Each is a value, with how many of the fold's own list of faces it has visited.
    states: IndexSet<(Value, usize), FxBuildHasher>,
    /// By the state, and the copies of the face in hand.
    moves: FxHashMap<(i64, [u64; 2]), Move>,
    face: Value,
    ends: FxHashMap<i64, Value>,
    /// What all the gains are multiples of, or 0 before the first; `None` if they stay in the state.
    unit: Option<i64>,
    gains: FxHashSet<i64>,
    /// The unit has changed, so the sweep must start again.
    pub is_stale: bool,
}

impl<'f> Folding<'f> {
    pub fn new(fold: &'f Fold, streams: usize) -> Self {
        Self {
            fold,
            counts: if fold.visits == Visits::Members {
                0
            } else {
                streams
            },
            states: [(fold.start.clone(), 0)].into_iter().collect(),
            moves: FxHashMap::default(),
            face: Value::Nothing,
            ends: FxHashMap::default(),
            unit: fold.has_tally.then_some(0),
            gains: FxHashSet::default(),
            is_stale: false,
        }
    }

    pub fn step(
        &mut self,
        evaluator: &Evaluator,
        state: i64,
        face: &Value,
        copies: [u64; 2],
    ) -> Result<Option<Move>> {
        if self.face != *face {
            self.face = face.clone();
            self.moves.clear();
        }
        let (times, copies) = match self.fold.visits {
            Visits::Members => (copies[0], [1, 1]),
            Visits::Showing => (copies[0].min(1), copies),
            Visits::Faces(_) => (1, copies),
        };
        let [mut total, mut state] = [0, state];
        for _ in 0..times {
            evaluator.budget.spend(10)?;
            let Some([gain, next]) = self.visit_once(evaluator, state, copies)? else {
                return Ok(None);
            };
            if [gain, next] == [0, state] {
                break;
            }
            [total, state] = [total + gain, next];
        }
        Ok(Some([total, state]))
    }

    /// The result, from the gains and a state after which no face shows.
    pub fn end(&mut self, evaluator: &Evaluator, [gains, state]: Move) -> Result<Option<Value>> {
        if !self.ends.contains_key(&state) {
            let end = self.advance(evaluator, state, None)?;
            self.ends.extend(end.map(|(value, _)| (state, value)));
        }
        let add_gains = |end: &Value| match gains {
            0 => Ok(end.clone()),
            _ => Ok(with_tally(
                end,
                evaluator.operate(
                    Operator::Add,
                    tally(end),
                    &Value::integer(i128::from(gains) * i128::from(self.unit.unwrap_or(0))),
                )?,
            )),
        };
        self.ends.get(&state).map(add_gains).transpose()
    }

    fn visit_once(
        &mut self,
        evaluator: &Evaluator,
        state: i64,
        copies: [u64; 2],
    ) -> Result<Option<Move>> {
        if let Some(&known) = self.moves.get(&(state, copies)) {
            return Ok(Some(known));
        }
        let Some((next, visited)) = self.advance(evaluator, state, Some(copies))? else {
            return Ok(None);
        };
        let (gain, next) = self.take_gain(state, &next).unwrap_or((0, next));
        if self.is_stale {
            self.moves.clear();
            return Ok(None);
        }
        let made = [gain, self.states.insert_full((next, visited)).0 as i64];
        self.moves.insert((state, copies), made);
        Ok(Some(made))
    }

    /// What a step has added to the tally, and the next state without that.
    fn take_gain(&mut self, state: i64, next: &Value) -> Option<(i64, Value)> {
        let (unit, before) = (self.unit?, tally(&self.states[state as usize].0));
        let gain = match (before, tally(next)) {
            (Value::Whole(old), Value::Whole(new)) => {
                new.checked_sub(*old).filter(|&gain| gain != i64::MIN)
            }
            _ => None,
        };
        self.gains.extend(gain);
        self.unit = gain.map(|gain| unit.gcd(&gain)).filter(|&unit| {
            let widest = gain.unwrap_or(0).unsigned_abs() / unit.max(1) as u64;
            widest <= MOST_SPREAD * self.gains.len() as u64
        });
        self.is_stale = unit != 0 && self.unit != Some(unit);
        Some((gain? / self.unit?.max(1), with_tally(next, before.clone())))
    }

    /// Visits the faces up to the one in hand, if its copies are given, or else all that are left.
    fn advance(
        &self,
        evaluator: &Evaluator,
        state: i64,
        dealt: Option<[u64; 2]>,
    ) -> Result<Option<(Value, usize)>> {
        let (mut value, mut visited) = self.states[state as usize].clone();
        let faces = match &self.fold.visits {
            Visits::Faces(faces) => &faces.items()[visited..],
            _ if dealt.is_some() => std::slice::from_ref(&self.face),
            _ => &[],
        };
        for face in faces {
            let copies = match dealt {
                Some(copies) if *face == self.face => copies,
                Some(_) if (*face > self.face) == self.fold.is_upward() => break,
                _ => [0, 0],
            };
            let Some(next) = self.call(evaluator, value, face, copies)? else {
                return Ok(None);
            };
            value = next;
            visited += usize::from(matches!(self.fold.visits, Visits::Faces(_)));
        }
        Ok(Some((value, visited)))
    }

    fn call(
        &self,
        evaluator: &Evaluator,
        state: Value,
        face: &Value,
        copies: [u64; 2],
    ) -> Result<Option<Value>> {
        let function = &self.fold.function;
        // A function that ignores the face is then remembered from one face to the next.
        let face = match evaluator
            .definition(function)
            .and_then(|function| function.demands.get(1))
        {
            Some(Demand {
                reads: Reads::Never,
                ..
            }) => Value::ZERO,
            _ => face.clone(),
        };
        let [own, other] = copies.map(|copies| {
            i64::try_from(copies).map_or_else(|_| Value::integer(copies), Value::Whole)
        });
        let arguments = [state, face, own, other];
        Ok(
            match evaluator.apply_plain(function, &arguments[..2 + self.counts])? {
                Odds::Sure(next) if !next.holds().any(Holds::IDENTITY | Holds::POOL) => Some(next),
                _ => None,
            },
        )
    }
}

/// The part of a state that a function only adds to, if it has one.
fn tally(state: &Value) -> &Value {
    match state {
        Value::List(list) => list.items.first().unwrap_or(state),
        _ => state,
    }
}

fn with_tally(state: &Value, tally: Value) -> Value {
    match state {
        Value::List(list) => Value::list(
            [tally]
                .into_iter()
                .chain(list.items.iter().skip(1).cloned()),
        ),
        _ => tally,
    }
}
