//! A fold that adds so much for each die of a face, and does nothing else, is a total of scores.

use super::steps::MOST_TRIES;
use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::{Result, Stop, tried},
        value::{Fold, Holds, Odds, Unrolled, Value, Visits},
    },
    plan::Operator,
};

impl Evaluator<'_> {
    /// The result of such a fold; `None` for any other.
    pub(super) fn as_total(&self, pool: &Unrolled, fold: &Fold) -> Result<Option<Odds>> {
        let faces = &pool.shape.keys;
        let visited = match &fold.visits {
            Visits::Showing => Value::Nothing,
            Visits::Faces(visited) => visited.clone(),
            _ => return Ok(None),
        };
        let suits = pool.shape.stream().is_some()
            && !faces.holds().any(Holds::OPEN)
            && pool.most().saturating_mul(faces.items().len() as u64) <= MOST_TRIES;
        let Some(start) = fold.tally_of(&fold.start).filter(|_| suits) else {
            return Ok(None);
        };
        let key = [
            fold.start.clone(),
            fold.function.clone(),
            faces.clone(),
            visited,
            Value::integer(pool.most()),
        ];
        let scores = self.remember(Site::Linear, &key, || {
            Ok(tried(self.scores(fold, &start, faces, pool.most()))?
                .flatten()
                .unwrap_or_default()
                .into())
        })?;
        let scores = Some(scores.packed()).filter(|scores| matches!(scores, Value::List(_)));
        scores
            .map(|scores| self.add_scores(fold, &fold.start, pool, Some(scores)))
            .transpose()
    }

    /// A list of what one die of each face adds, if any number of them add as many times that.
    fn scores(
        &self,
        fold: &Fold,
        start: &Value,
        faces: &Value,
        most: u64,
    ) -> Result<Option<Value>> {
        let gain = |face: &Value, count: u64| {
            self.budget.spend(20)?;
            let next = self.fold_step(fold, fold.start.clone(), face, &[count])?;
            let only_adds = |next: &Value| fold.with_tally(next, start.clone()) == fold.start;
            let tally = next.and_then(|next| {
                fold.tally_of(&next)
                    .filter(|tally| tally.is_amount() && only_adds(&next))
            });
            let gain = tally
                .map(|tally| self.operate(Operator::Subtract, &tally, start))
                .transpose()?;
            Ok::<_, Stop>(gain.and_then(|gain| gain.small()))
        };
        // Only a loop over its own list of faces is sure to add something, even if that is 0.
        let visited = match &fold.visits {
            Visits::Faces(visited) => visited.items(),
            _ if start.is_amount() => &[],
            _ => return Ok(None),
        };
        for face in visited {
            if gain(face, 0)? != Some(0) {
                return Ok(None);
            }
        }
        let mut scores = Vec::new();
        for face in faces.items() {
            if face.is_nothing() || !visited.is_empty() && !visited.contains(face) {
                scores.push(Value::ZERO);
                continue;
            }
            let Some(score) = gain(face, 1)? else {
                return Ok(None);
            };
            for count in 2..=most {
                if gain(face, count)?
                    .is_none_or(|gain| Some(gain) != score.checked_mul(count as i64))
                {
                    return Ok(None);
                }
            }
            scores.push(Value::Whole(score));
        }
        Ok(Some(Value::list(scores)))
    }
}
