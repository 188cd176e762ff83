//! A loop over faces that only overwrites a variable ends with the last value that it wrote.
//!
//! Swept from the other end, the first value that is written stands, and the rest of the roll is
//! counted in one step. So `if count(p, == f) >= 2 { best = f }` has one open state, not one for each face.

use itertools::Itertools;

use super::steps::MOST_TRIES;
use crate::eval::{
    evaluator::Evaluator,
    memo::Site,
    stop::{Result, tried},
    value::{Fold, Odds, Stream, Unrolled, Value, Visits},
};

impl Evaluator<'_> {
    /// The last state of such a loop; `None` for any other.
    pub(super) fn last_written(&self, pool: &Unrolled, fold: &Fold) -> Result<Option<Odds>> {
        let overwrites = self
            .definition(&fold.function)
            .is_some_and(|step| step.overwrites);
        let (Visits::Faces(faces), true) = (&fold.visits, overwrites) else {
            return Ok(None);
        };
        let reversed = Fold {
            start: Value::list([Value::Nothing]),
            function: fold.function.clone(),
            tally: None,
            visits: Visits::Faces(Value::list(faces.items().iter().rev().cloned())),
            ends_at_change: true,
        };
        let sizes = pool
            .shape
            .streams()
            .map(|stream| stream.most_copies(&pool.sources))
            .collect_vec();
        // Some ranks can be swept in only one direction.
        let mut is_free = true;
        for stream in pool.shape.streams() {
            stream.walk(&mut |part| is_free &= !matches!(part, Stream::Ranks(..)));
        }
        if !is_free || !self.never_fails(&reversed, faces, &sizes)? {
            return Ok(None);
        }
        let unwritten = reversed.start.clone();
        let result = |end: &Value| Ok(if *end == unwritten { &fold.start } else { end }.clone());
        self.swept(pool, reversed)?
            .map(|ends| self.map(&ends, result))
            .transpose()
    }

    /// Tries every step, as an error in one that the sweep leaves out would still count.
    fn never_fails(&self, fold: &Fold, faces: &Value, sizes: &[u64]) -> Result<bool> {
        let tries = sizes
            .iter()
            .fold(faces.items().len() as u64, |tries, size| {
                tries.saturating_mul(size.saturating_add(1))
            });
        let key = [
            fold.function.clone(),
            faces.clone(),
            Value::list(sizes.iter().map(|&size| Value::integer(size))),
        ];
        let try_all = || {
            for counts in sizes.iter().map(|&size| 0..=size).multi_cartesian_product() {
                for face in faces.items() {
                    if tried(self.fold_step(fold, fold.start.clone(), face, &counts))?
                        .flatten()
                        .is_none()
                    {
                        return Ok(Value::Truth(false).into());
                    }
                }
            }
            Ok(Value::Truth(true).into())
        };
        Ok(tries <= MOST_TRIES
            && self.remember(Site::Overwrites, &key, try_all)?.sure() == Some(&Value::Truth(true)))
    }
}
