//! Calling a fold's function, and taking its state apart.

use std::rc::Rc;

use crate::{
    eval::{
        evaluator::Evaluator,
        stop::Result,
        value::{Fold, Holds, Odds, Shape, Unrolled, Value, Visits},
    },
    plan::{Operator, Reads, Tally},
};

/// The most steps that are tried in the search for a short cut.
pub const MOST_TRIES: u64 = 1_000_000;

impl Fold {
    pub(super) fn has_ended(&self, state: &Value) -> bool {
        self.ends_at_change && *state != self.start
    }

    /// The part of a state that the function only adds to.
    pub(super) fn tally_of(&self, state: &Value) -> Option<Value> {
        match (self.tally?, state) {
            (Tally::Whole, _) => Some(state.clone()),
            (Tally::Item(place), Value::List(list)) => list.items.get(place).cloned(),
            (Tally::Field(field), Value::Record(_) | Value::Whole(0)) => Some(state.field(field)),
            _ => None,
        }
    }

    /// For a state that has such a part.
    pub(super) fn with_tally(&self, state: &Value, tally: Value) -> Value {
        match self.tally {
            Some(Tally::Item(place)) => state.with_item(place, tally),
            Some(Tally::Field(field)) => state.with_field(field, tally),
            _ => tally,
        }
    }
}

impl Evaluator<'_> {
    pub fn new_fold(&self, start: &Value, function: &Value, visits: Visits) -> Fold {
        Fold {
            start: start.clone(),
            function: function.clone(),
            tally: self.definition(function).and_then(|step| step.tally),
            visits,
            ends_at_change: false,
        }
    }

    /// The state after one face, unless the function rolls.
    pub(super) fn fold_step(
        &self,
        fold: &Fold,
        state: Value,
        face: &Value,
        counts: &[u64],
    ) -> Result<Option<Value>> {
        let mut arguments = [state, face.clone(), Value::Nothing, Value::Nothing];
        for (argument, &count) in arguments[2..].iter_mut().zip(counts) {
            *argument = i64::try_from(count).map_or_else(|_| Value::integer(count), Value::Whole);
        }
        Ok(
            match self.apply_once(&fold.function, &arguments[..2 + counts.len()])? {
                Odds::Sure(next) if !next.holds().any(Holds::IDENTITY | Holds::POOL) => Some(next),
                _ => None,
            },
        )
    }

    /// The result of a fold that comes to adding a score for each member to a state's tally. With no
    /// list of scores, the members are their own.
    pub(super) fn add_scores(
        &self,
        fold: &Fold,
        state: &Value,
        pool: &Unrolled,
        scores: Option<Value>,
    ) -> Result<Odds> {
        let scored = pool.with_shape(Rc::new(Shape {
            images: scores,
            ..Shape::clone(&pool.shape)
        }));
        let start = fold.tally_of(state).unwrap_or_default();
        self.map(&self.totals(&scored.into(), true)?, |total| {
            let tally = self.operate(Operator::Add, &start, total)?;
            Ok(self.fold_result(fold, &fold.with_tally(state, tally)))
        })
    }

    /// What is wanted of a fold's last state.
    pub(super) fn fold_result(&self, fold: &Fold, state: &Value) -> Value {
        match self
            .definition(&fold.function)
            .and_then(|step| step.results)
        {
            Some(wanted) => Value::list(state.items().iter().take(wanted).cloned()),
            None => state.clone(),
        }
    }

    /// Whether a function value never reads the argument at some place.
    pub(super) fn ignores(&self, function: &Value, place: usize) -> bool {
        self.definition(function)
            .and_then(|function| function.demands.get(place))
            .is_some_and(|demand| demand.reads == Reads::Never)
    }
}
