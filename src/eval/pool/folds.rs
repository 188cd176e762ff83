//! Running a script's functions for the folds of a sweep, which knows their states only by number.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::eval::{
    evaluator::Evaluator,
    stop::Result,
    value::{Fold, Holds, Odds, Value},
};

#[derive(Default)]
pub(super) struct Folds<'f>(Vec<Progress<'f>>);

struct Progress<'f> {
    fold: &'f Fold,
    streams: usize,
    /// Each is a value, with how many of the fold's own list of faces it has visited.
    states: IndexSet<(Value, usize), FxBuildHasher>,
    ends: FxHashMap<i64, Value>,
}

impl<'f> Folds<'f> {
    /// Gives the fold's number.
    pub fn add(&mut self, fold: &'f Fold, streams: usize) -> usize {
        self.0.push(Progress {
            fold,
            streams,
            states: [(fold.start.clone(), 0)].into_iter().collect(),
            ends: FxHashMap::default(),
        });
        self.0.len() - 1
    }

    /// The state after a face with its copies; `None` if the function rolls.
    pub fn step(
        &mut self,
        evaluator: &Evaluator,
        fold: usize,
        state: i64,
        face: &Value,
        copies: [u64; 2],
    ) -> Result<Option<i64>> {
        let progress = &mut self.0[fold];
        let next = progress.advance(evaluator, state, Some((face, copies)))?;
        Ok(next.map(|next| progress.states.insert_full(next).0 as i64))
    }

    /// The result, from a state after which no face shows.
    pub fn end(&mut self, evaluator: &Evaluator, fold: usize, state: i64) -> Result<Option<Value>> {
        let progress = &mut self.0[fold];
        if !progress.ends.contains_key(&state) {
            let end = progress.advance(evaluator, state, None)?;
            progress.ends.extend(end.map(|(value, _)| (state, value)));
        }
        Ok(progress.ends.get(&state).cloned())
    }
}

impl Progress<'_> {
    /// Visits the faces up to the one that is dealt, or else all that are left.
    fn advance(
        &self,
        evaluator: &Evaluator,
        state: i64,
        dealt: Option<(&Value, [u64; 2])>,
    ) -> Result<Option<(Value, usize)>> {
        let (mut value, mut visited) = self.states[state as usize].clone();
        let Some(faces) = &self.fold.faces else {
            return Ok(match dealt.filter(|(_, [copies, _])| *copies > 0) {
                Some((face, copies)) => self.visit(evaluator, value, face, copies)?,
                None => Some(value),
            }
            .map(|value| (value, 0)));
        };
        let upward = self.fold.is_upward();
        for face in &faces.items()[visited..] {
            let copies = match dealt {
                Some((dealt, copies)) if face == dealt => copies,
                Some((dealt, _)) if (face > dealt) == upward => break,
                _ => [0, 0],
            };
            let Some(next) = self.visit(evaluator, value, face, copies)? else {
                return Ok(None);
            };
            (value, visited) = (next, visited + 1);
        }
        Ok(Some((value, visited)))
    }

    fn visit(
        &self,
        evaluator: &Evaluator,
        state: Value,
        face: &Value,
        copies: [u64; 2],
    ) -> Result<Option<Value>> {
        let function = &self.fold.function;
        // A function that ignores the face is then remembered from one face to the next.
        let face = match evaluator.ignores(function, 1) {
            true => Value::ZERO,
            false => face.clone(),
        };
        let [own, other] = copies.map(|copies| match i64::try_from(copies) {
            Ok(copies) => Value::Whole(copies),
            Err(_) => Value::integer(copies),
        });
        let arguments = [state, face, own, other];
        Ok(
            match evaluator.apply_plain(function, &arguments[..2 + self.streams])? {
                Odds::Sure(next) if !next.holds().any(Holds::IDENTITY | Holds::POOL) => Some(next),
                _ => None,
            },
        )
    }
}
