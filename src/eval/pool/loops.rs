//! What `compile::rewrite::sweeps` and `members` make of a loop over a pool's faces, members or ranks.
//! Each of these may decline, and the loop then runs as it was written.

use std::rc::Rc;

use super::readings::follows_tail;
use crate::eval::{
    evaluator::Evaluator,
    stop::Result,
    value::{
        Ask, Emitter, Fact, Fold, Form, Holds, Odds, Shape, Source, Stream, Unrolled, Value,
        Values, Visits, sort_falling, union_of,
    },
};

/// With no more rolls than this, going through them is as quick as a sweep.
const FEW_ROLLS: f64 = 2_000.0;
/// The same for a pool that has been swept before, as each further sweep must follow the earlier ones too.
const FEW_ROLLS_AGAIN: f64 = 200_000.0;
/// So few faces are better asked about one by one.
const FEW_FACES: usize = 3;

/// Whether `==` holds between such values only if they are the same.
fn is_exact_face(face: &Value) -> bool {
    matches!(face, Value::Whole(_) | Value::Label(_) | Value::Nothing)
}

fn has_many_rolls(pool: &Unrolled) -> bool {
    !pool.has_at_most(FEW_ROLLS) && pool.resolved().is_none()
}

/// Whether a sweep can follow a pool or list, and be exact.
fn can_sweep(pool: &Value, visits: &Visits) -> bool {
    match pool {
        Value::Unrolled(pool) => {
            let faces = union_of(
                pool.sources
                    .iter()
                    .map(Source::faces)
                    .chain([pool.shape.keys.clone()]),
            );
            let is_followed = |face: &Value| is_exact_face(face) || matches!(face, Value::Open(_));
            pool.shape.stream().is_some()
                && !pool.has_surplus()
                && pool.possible_members().iter().all(is_followed)
                && (!faces.holds().any(Holds::OPEN)
                    || follows_tail(&pool.shape, faces.items(), visits))
        }
        Value::Pool(members) | Value::List(members) => members.items.iter().all(is_exact_face),
        _ => false,
    }
}

/// Whether adding 0 would leave all that some tallies may hold as it is.
pub fn are_amounts(tallies: &[Odds]) -> bool {
    tallies
        .iter()
        .flat_map(Odds::iter)
        .all(|(value, _)| match value {
            // A pool with no name is only waiting to be totalled.
            Value::Unrolled(pool) => pool.name == 0 && pool.form == Form::Pool,
            Value::Pool(_) => false,
            _ => value.is_amount(),
        })
}

/// Whether a sweep can follow the unrolled pools among some values, and is quicker than their rolls.
pub fn are_worth_a_sweep(values: &[Value]) -> bool {
    let pools = values
        .iter()
        .filter(|value| matches!(value, Value::Unrolled(_)));
    is_any_large(pools.clone())
        && pools
            .into_iter()
            .all(|pool| can_sweep(pool, &Visits::Showing))
}

fn is_any_large<'v>(mut pools: impl Iterator<Item = &'v Value> + Clone) -> bool {
    let are_several = pools.clone().count() > 1;
    pools.any(|pool| matches!(pool, Value::Unrolled(pool) if are_several || has_many_rolls(pool)))
}

impl Evaluator<'_> {
    pub fn sweep_members(&self, values: &[Value]) -> Result<Odds> {
        // With a fourth argument, the step takes a count, and true says that each face is visited once.
        let visits = match values.get(3) {
            None => Visits::Members,
            Some(Value::Truth(true)) => Visits::Showing,
            Some(_) => Visits::CountedMembers,
        };
        let fold = self.new_fold(&values[0], &values[1], visits);
        let ends = match &values[2] {
            Value::Unrolled(pool) if !has_many_rolls(pool) => None,
            Value::Unrolled(pool) if let Some(ends) = self.counted_places(pool, &fold)? => {
                Some(ends)
            }
            whole @ Value::Unrolled(pool)
                if can_sweep(whole, &fold.visits)
                    || pool.is_sets() && fold.visits == Visits::Members =>
            {
                self.sweep(pool, fold)?
            }
            _ => None,
        };
        self.wrapped(ends)
    }

    pub fn sweep_faces(&self, values: &[Value]) -> Result<Odds> {
        let (faces, pools) = (&values[2], &values[4..]);
        let fold = self.new_fold(&values[0], &values[1], Visits::Faces(faces.clone()));
        let items = faces.items();
        let suits = is_any_large(pools.iter())
            && pools.iter().all(|pool| can_sweep(pool, &fold.visits))
            && matches!(faces, Value::List(_))
            && items.len() > FEW_FACES
            && items.iter().all(is_exact_face)
            && (items.is_sorted_by(|a, b| a < b) || items.is_sorted_by(|a, b| a > b));
        let seen = |stream: Stream| match values[3] {
            Value::Truth(true) => Stream::Unique(Rc::new(stream)),
            _ => stream,
        };
        let recipe = match pools {
            _ if !suits => None,
            [Value::Unrolled(pool)] => {
                (pool.shape.extensible().cloned()).map(|stream| pool.with_faces(seen(stream)))
            }
            [first, second] => self.side_by_side(first, second)?.and_then(|(a, b)| {
                let (first, second, keys) = Self::streams(&a, &b)?;
                let emitter = Emitter::Pairs(seen(first), seen(second));
                Some(a.with_shape(Rc::new(Shape {
                    emitter,
                    keys,
                    images: None,
                })))
            }),
            _ => None,
        };
        self.wrapped(recipe.map_or(Ok(None), |recipe| self.sweep(&recipe, fold))?)
    }

    fn sweep(&self, pool: &Unrolled, fold: Fold) -> Result<Option<Odds>> {
        let is_other_fold = |fact: &Fact| match &fact.question.ask {
            Ask::Fold(other) => {
                other.function != fold.function
                    || other.start != fold.start && !other.ends_at_change
            }
            _ => false,
        };
        if pool.facts().iter().any(is_other_fold) && pool.has_at_most(FEW_ROLLS_AGAIN) {
            return Ok(None);
        }
        self.fold_unrolled(pool, fold)
    }

    /// A list of the last state, or an empty one to decline.
    fn wrapped(&self, ends: Option<Odds>) -> Result<Odds> {
        match ends {
            Some(ends) => self.map(&ends, |end| Ok(Value::list([end.clone()]))),
            None => Ok(self.hands.list(&[]).into()),
        }
    }

    pub fn window(&self, pool: &Value, places: &Value) -> Result<Odds> {
        let none = || Ok(self.hands.pool(&mut []).into());
        let (size, members) = match pool {
            Value::Unrolled(pool) if pool.shape.stream().is_some() => {
                (pool.size().unwrap_or(0), pool.possible_members())
            }
            Value::Pool(members) | Value::List(members) => {
                (members.items.len() as u64, &members.items[..])
            }
            _ => return none(),
        };
        let (Value::List(_), Some(&Value::Whole(first @ 1..))) = (places, places.items().first())
        else {
            return none();
        };
        let (skipped, taken) = (first as u64 - 1, places.items().len() as u64);
        let is_range = || {
            (first..)
                .zip(places.items())
                .all(|(place, item)| *item == Value::Whole(place))
        };
        let is_ranked = |member: &Value| {
            member.is_number() || matches!((pool, member), (Value::Unrolled(_), Value::Open(_)))
        };
        if skipped + taken > size || !is_range() || !members.iter().all(is_ranked) {
            return none();
        }
        let Value::Unrolled(pool) = pool else {
            let mut members = Values::from(members);
            sort_falling(&mut members);
            return Ok(self
                .hands
                .pool(&mut members[skipped as usize..][..taken as usize])
                .into());
        };
        self.rank_places(pool, skipped..skipped + taken)?
            .map_or_else(none, Ok)
    }
}
