//! A loop over a pool's members that counts them, and adds something for those at certain places.
//!
//! Its step is tried on every face at every place. If the rest of its state never depends on the
//! face, and the places that add are neighbours and add alike, it is a total of those places.

use itertools::Itertools;

use super::steps::MOST_TRIES;
use crate::eval::{
    evaluator::Evaluator,
    memo::Site,
    stop::{Result, tried},
    value::{Fold, Holds, Odds, Unrolled, Value, Visits},
};

impl Evaluator<'_> {
    /// The last state of such a loop; `None` for any other.
    pub fn counted_places(&self, pool: &Unrolled, fold: &Fold) -> Result<Option<Odds>> {
        let faces = &pool.shape.keys;
        let suits = fold.visits == Visits::Members
            && pool.shape.stream().is_some()
            && pool.has_only_numbers()
            && fold
                .tally_of(&fold.start)
                .is_some_and(|idle| idle.small() == Some(0))
            && !Holds::of([&fold.start, &fold.function]).any(Holds::IDENTITY);
        let is_few = |size: &u64| size.saturating_mul(faces.items().len() as u64) <= MOST_TRIES;
        let Some(size) = pool.size().filter(|size| suits && is_few(size)) else {
            return Ok(None);
        };
        // A step sees only the bounds of a tail.
        let bounds = |tail: &Value| {
            Value::list([tail.low(), tail.high()].map(|end| end.cloned().unwrap_or_default()))
        };
        let key = [
            fold.start.clone(),
            fold.function.clone(),
            faces.replace(Holds::OPEN, &mut { bounds }),
            Value::integer(size),
        ];
        let found = self.remember(Site::Places, &key, || {
            Ok(self
                .places_that_add(fold, faces, size)?
                .unwrap_or_default()
                .into())
        })?;
        let Some([last, gains, Value::Whole(from), Value::Whole(to)]) =
            found.sure().map(Value::items)
        else {
            return Ok(None);
        };
        let Some(Odds::Sure(Value::Unrolled(kept))) =
            self.rank_places(pool, *from as u64..*to as u64)?
        else {
            return Ok(None);
        };
        let scores = Some(gains.clone()).filter(|gains| !gains.is_nothing());
        self.add_scores(fold, last, &kept, scores).map(Some)
    }

    /// A list: the last state, what each face adds unless that is itself, and where the places that
    /// add begin and end.
    fn places_that_add(&self, fold: &Fold, faces: &Value, size: u64) -> Result<Option<Value>> {
        let (mut state, mut adding) = (fold.start.clone(), None);
        // 0, or `false` for a tally that must show whether anything was added to it.
        let idle = fold.tally_of(&state).unwrap_or_default();
        for place in 0..size as i64 {
            let (mut gains, mut states) = (Vec::new(), Vec::new());
            for face in faces.items() {
                self.budget.spend(20)?;
                let next = tried(self.apply_once(&fold.function, &[state.clone(), face.clone()]))?;
                let Some(next) = next.as_ref().and_then(Odds::sure) else {
                    return Ok(None);
                };
                gains.extend(fold.tally_of(next));
                states.push(fold.with_tally(next, idle.clone()));
            }
            match states.into_iter().all_equal_value() {
                Ok(next) if !next.holds().any(Holds::IDENTITY | Holds::POOL) => state = next,
                _ => return Ok(None),
            }
            if gains.iter().all(|gain| *gain == idle) {
                continue;
            }
            let (first_gains, places) = adding.get_or_insert_with(|| (gains.clone(), place..place));
            if *first_gains != gains || places.end != place || !gains.iter().all(Value::is_amount) {
                return Ok(None);
            }
            places.end += 1;
        }
        let Some((gains, places)) = adding else {
            return Ok(None);
        };
        let gains = match Value::list(gains) {
            gains if gains == *faces => Value::Nothing,
            // What a tail adds may depend on which of the tails is kept.
            _ if faces.holds().any(Holds::OPEN) => return Ok(None),
            gains if gains.holds().any(Holds::IDENTITY | Holds::POOL) => return Ok(None),
            gains => gains,
        };
        Ok(Some(Value::list([
            state,
            gains,
            Value::Whole(places.start),
            Value::Whole(places.end),
        ])))
    }
}
