//! Folds over a pool's faces, and the loops that have become folds.
//!
//! A sweep can follow any function that does not roll (`folding`). The other modules each try the
//! function's steps to see whether it asks a simpler question, however that is worded.

mod counters;
mod folding;
mod imitations;
mod linear;
mod overwrites;
mod steps;

use std::rc::Rc;

use crate::eval::{
    evaluator::Evaluator,
    stop::Result,
    value::{Ask, Fold, Holds, Odds, Stream, Unrolled, Visits},
};
pub(super) use folding::Folding;

impl Evaluator<'_> {
    /// The fold of the streams of a pool's recipe, if a sweep can follow it.
    pub fn fold_unrolled(&self, pool: &Unrolled, fold: Fold) -> Result<Option<Odds>> {
        if pool.has_surplus() || Holds::of([&fold.start, &fold.function]).any(Holds::IDENTITY) {
            return Ok(None);
        }
        // Where only the presence of a face matters, fair dice are far quicker to count.
        if fold.visits == Visits::Showing
            && self.ignores(&fold.function, 2)
            && let Some(stream) = pool.shape.extensible()
        {
            return self.swept(
                &pool.with_faces(Stream::Unique(Rc::new(stream.clone()))),
                fold,
            );
        }
        for short_cut in [Self::imitated, Self::as_total, Self::last_written] {
            if let Some(result) = short_cut(self, pool, &fold)? {
                return Ok(Some(result));
            }
        }
        self.swept(pool, fold)
    }

    fn swept(&self, pool: &Unrolled, fold: Fold) -> Result<Option<Odds>> {
        let sweeps = pool.shape.stream().is_some() || matches!(fold.visits, Visits::Faces(_));
        let fold = Ask::Fold(Rc::new(fold));
        if sweeps && self.can_fold(pool, &fold)? {
            self.ask(pool, fold).map(Some)
        } else {
            Ok(None)
        }
    }
}
