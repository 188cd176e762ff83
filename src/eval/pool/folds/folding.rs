//! Running a script's functions for the folds of a sweep, which knows their states only by number.

use indexmap::IndexSet;
use itertools::Either;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::{Result, tried},
        value::{Fold, Shape, Source, Value, Values, Visits},
    },
    plan::Operator,
};

/// How much wider than their number the gains may spread before a polynomial of them is mostly gaps.
const MOST_SPREAD: u64 = 32;

/// A gain, in units, and a state. The bits of a state that no later member can change are flipped.
type Move = [i64; 2];

/// One fold, and what has been worked out of it. Each method gives `None` if the function rolls.
pub struct Folding<'f> {
    fold: &'f Fold,
    /// How many counts of a face the function takes.
    counts: usize,
    /// The largest that one of those counts can be.
    most_copies: u64,
    /// Each is a value, with how many of the fold's own list of faces it has visited.
    states: IndexSet<(Value, usize), FxBuildHasher>,
    /// By the state, and the copies of the face in hand.
    moves: FxHashMap<(i64, [u64; 2]), Move>,
    face: Value,
    /// For each state, how many of the last faces are known to leave it as it is.
    idle_faces: FxHashMap<Value, usize>,
    ends: FxHashMap<i64, Value>,
    /// What all the gains are multiples of, or 0 before the first; `None` if they stay in the state.
    unit: Option<i64>,
    gains: FxHashSet<i64>,
    /// The unit has changed, so the sweep must start again.
    pub is_stale: bool,
}

impl<'f> Folding<'f> {
    pub fn new(fold: &'f Fold, shape: &Shape, sources: &[Source]) -> Self {
        Self {
            fold,
            counts: if fold.visits == Visits::Members {
                0
            } else {
                shape.streams().count()
            },
            most_copies: match shape.stream() {
                Some(stream) if fold.visits != Visits::Members => stream.most_copies(sources),
                _ => 1,
            },
            states: [(fold.start.clone(), 0)].into_iter().collect(),
            moves: FxHashMap::default(),
            face: Value::Nothing,
            idle_faces: FxHashMap::default(),
            ends: FxHashMap::default(),
            unit: fold.tally.map(|_| 0),
            gains: FxHashSet::default(),
            is_stale: false,
        }
    }

    /// `faces` are all the faces up to the one in hand.
    pub fn step(
        &mut self,
        evaluator: &Evaluator,
        state: i64,
        faces: &[Value],
        copies: [u64; 2],
    ) -> Result<Option<Move>> {
        let (0.., Some((face, lower))) = (state, faces.split_last()) else {
            return Ok(Some([0, state]));
        };
        if self.face != *face {
            self.face = face.clone();
            self.moves.clear();
        }
        let (times, copies) = match self.fold.visits {
            Visits::Members => (copies[0], [1, 1]),
            Visits::CountedMembers => (copies[0], copies),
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
        if self.is_final(evaluator, state, lower)? {
            state = !state;
        }
        Ok(Some([total, state]))
    }

    /// Whether none of the faces to come would change a state, or add to its tally.
    fn is_final(&mut self, evaluator: &Evaluator, state: i64, lower: &[Value]) -> Result<bool> {
        let (value, visited) = &self.states[state as usize];
        // With two counts, trying them all would take as long as the sweep.
        if self.fold.ends_at_change || self.counts > 1 {
            return Ok(self.fold.has_ended(value));
        }
        let (last_first, fewest) = match &self.fold.visits {
            Visits::Faces(faces) => (Either::Left(faces.items()[*visited..].iter().rev()), 0),
            _ => (Either::Right(lower.iter()), 1),
        };
        let to_come = last_first.len();
        if let Some(&idle) = self.idle_faces.get(value) {
            return Ok(idle >= to_come);
        }
        let mut idle = 0;
        'faces: for face in last_first {
            for count in (fewest..=self.most_copies).filter(|_| !face.is_nothing()) {
                evaluator.budget.spend(10)?;
                let next = self.call(evaluator, value.clone(), face, &[count][..self.counts]);
                if tried(next)?.flatten().as_ref() != Some(value) {
                    break 'faces;
                }
            }
            idle += 1;
        }
        self.idle_faces.insert(value.clone(), idle);
        Ok(idle == to_come)
    }

    /// The result, from the gains and a state after which no face shows.
    pub fn end(&mut self, evaluator: &Evaluator, [gains, state]: Move) -> Result<Option<Value>> {
        let state = state.max(!state);
        if !self.ends.contains_key(&state) {
            let end = self.advance(evaluator, state, None)?;
            self.ends
                .extend(end.map(|(value, _)| (state, evaluator.fold_result(self.fold, &value))));
        }
        let add_gains = |end: &Value| match self.fold.tally_of(end) {
            Some(tally) if gains != 0 => {
                let gains = Value::integer(i128::from(gains) * i128::from(self.unit.unwrap_or(0)));
                Ok(self
                    .fold
                    .with_tally(end, evaluator.operate(Operator::Add, &tally, &gains)?))
            }
            _ => Ok(end.clone()),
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

    /// What a step has added to the tally, and the next state without that; `None` to keep it whole.
    fn take_gain(&mut self, state: i64, next: &Value) -> Option<(i64, Value)> {
        let (unit, after) = (self.unit?, self.fold.tally_of(next));
        let before = match self.fold.tally_of(&self.states[state as usize].0) {
            before if before == after => return None,
            // What is added to a truth makes a number of it.
            Some(Value::Truth(_)) => Some(Value::ZERO),
            before => before,
        };
        let gain = match (&before, after) {
            (Some(Value::Whole(old)), Some(Value::Whole(new))) => {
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
        Some((
            gain? / self.unit?.max(1),
            self.fold.with_tally(next, before?),
        ))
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
                _ if self.fold.has_ended(&value) => break,
                Some(copies) if *face == self.face => copies,
                Some(_) if (*face > self.face) == self.fold.is_upward() => break,
                _ => [0, 0],
            };
            let Some(next) = self.call(evaluator, value, face, &copies[..self.counts])? else {
                return Ok(None);
            };
            value = next;
            visited += usize::from(matches!(self.fold.visits, Visits::Faces(_)));
        }
        Ok(Some((value, visited)))
    }

    /// A function that ignores the face is remembered from one face to the next.
    fn call(
        &self,
        evaluator: &Evaluator,
        state: Value,
        face: &Value,
        counts: &[u64],
    ) -> Result<Option<Value>> {
        if !evaluator.ignores(&self.fold.function, 1) {
            return evaluator.fold_step(self.fold, state, face, counts);
        }
        let mut key = Values::from_iter([self.fold.function.clone(), state.clone()]);
        key.extend(counts.iter().map(|&count| Value::Whole(count as i64)));
        let next = evaluator.remember(Site::Step, &key, || {
            let next = evaluator.fold_step(self.fold, state.clone(), face, counts)?;
            Ok(next.unwrap_or_default().into())
        })?;
        Ok(next.sure().filter(|next| !next.is_nothing()).cloned())
    }
}
