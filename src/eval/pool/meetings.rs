//! The pool functions that make one recipe of two. Each gives `None` where a sweep could not follow
//! the result, and the caller then lists the rolls.

use std::rc::Rc;

use itertools::Itertools;

use super::Together;
use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::{Result, Stop},
        value::{
            Emitter, Form, Holds, Need, Odds, Shape, Stream, Unrolled, Value, faces_of, union_of,
        },
    },
    plan::Builtin,
};

/// The most faces for which a table of all pairs is drawn up.
const MOST_PAIRED_FACES: usize = 1_000;

impl Unrolled {
    /// A rolled pool or list as part of the same roll as this.
    fn beside(&self, members: &[Value]) -> Unrolled {
        let pool = Value::pool(members.iter().cloned());
        Unrolled {
            surplus: Vec::new(),
            ..self.with_shape(Shape::of_faces(
                Stream::Fixed(pool.clone()),
                faces_of(&pool),
            ))
        }
    }
}

impl Evaluator<'_> {
    /// Two pools or lists, at least one unrolled, as parts of one roll.
    pub(super) fn side_by_side(
        &self,
        first: &Value,
        second: &Value,
    ) -> Result<Option<(Unrolled, Unrolled)>> {
        let known = |value| {
            self.expect_members(value)
                .map(|members| (!Holds::of(members).any(Holds::OPEN)).then_some(members))
        };
        let pair = match (first, second) {
            (Value::Unrolled(a), Value::Unrolled(b))
                if a.shape.extensible().is_none() || b.shape.extensible().is_none() =>
            {
                None
            }
            (Value::Unrolled(a), Value::Unrolled(b)) => match (a.name, b.name) {
                (0, 0) => Together::new(self, a, b)
                    .map(|both| Some((both.place(a, false), both.place(b, true))))?,
                (0, _) | (_, 0) => None,
                (one, other) if one == other => Some((Unrolled::clone(a), Unrolled::clone(b))),
                _ => {
                    return Err(Stop::Need(Box::new(Need::Together(
                        Unrolled::clone(a),
                        Unrolled::clone(b),
                    ))));
                }
            },
            (Value::Unrolled(a), _) => {
                known(second)?.map(|members| (Unrolled::clone(a), a.beside(members)))
            }
            (_, Value::Unrolled(b)) => {
                let form = match first {
                    Value::List(list) if list.items.iter().rev().is_sorted() => Form::Sorted,
                    Value::List(_) => Form::Listed,
                    _ => Form::Pool,
                };
                known(first)?.map(|members| (b.beside(members).in_form(form), Unrolled::clone(b)))
            }
            _ => None,
        };
        Ok(pair.filter(|(a, b)| a.shape.extensible().is_some() && b.shape.extensible().is_some()))
    }

    /// The streams of two pools of one roll, and all their faces.
    pub(super) fn streams(a: &Unrolled, b: &Unrolled) -> Option<(Stream, Stream, Value)> {
        Some((
            a.shape.stream()?.clone(),
            b.shape.stream()?.clone(),
            union_of(
                [a, b]
                    .map(|pool| pool.shape.keys.clone())
                    .into_iter()
                    .dedup(),
            ),
        ))
    }

    /// One pool from two pools or lists, at least one unrolled.
    pub fn unite(&self, first: &Value, second: &Value) -> Result<Option<Unrolled>> {
        let dice = |value: &Value| match value {
            Value::Unrolled(pool) => pool.plain_dice().map(|dice| {
                dice.map(|(count, die)| (count, Odds::unpack(die)))
                    .collect_vec()
            }),
            _ => Some(
                value
                    .items()
                    .iter()
                    .map(|member| (1, member.clone().into()))
                    .collect_vec(),
            ),
        };
        let surplus = [first, second].into_iter().flat_map(|value| {
            if let Value::Unrolled(pool) = value {
                &pool.surplus[..]
            } else {
                &[]
            }
        });
        let united = match dice(first).zip(dice(second)) {
            Some((a, b)) => Some(Unrolled::dice(a.into_iter().chain(b))),
            None => self.side_by_side(first, second)?.and_then(|(a, b)| {
                let (first, second, keys) = Self::streams(&a, &b)?;
                // A sweep would take one tail that is there twice for two rolls.
                (!keys.holds().any(Holds::OPEN) || !first.overlaps(&second)).then(|| {
                    a.with_shape(Shape::of_faces(Stream::Union(vec![first, second]), keys))
                })
            }),
        };
        Ok(united.map(|pool| Unrolled {
            surplus: surplus.cloned().collect(),
            form: Form::Pool,
            ..pool
        }))
    }

    pub fn without_unrolled(&self, first: &Value, second: &Value) -> Result<Option<Odds>> {
        let Some((a, b)) = self
            .side_by_side(first, second)?
            .filter(|(_, b)| !b.has_surplus())
        else {
            return Ok(None);
        };
        let Some(a) = self.with_enough(&a, b.most())? else {
            return Ok(None);
        };
        let streams = Self::streams(&a, &b).filter(|_| a.ordered_form().is_some());
        Ok(streams.map(|(first, second, _)| {
            a.with_faces(Stream::Without(Rc::new(first), Rc::new(second)))
                .into()
        }))
    }

    pub fn pair_off_unrolled(
        &self,
        first: &Value,
        second: &Value,
        function: &Value,
    ) -> Result<Option<Odds>> {
        let pairable = |(a, b): &(Unrolled, Unrolled)| {
            a.has_only_numbers() && b.has_only_numbers() && !(a.has_surplus() && b.has_surplus())
        };
        let Some((a, b)) = self.side_by_side(first, second)?.filter(pairable) else {
            return Ok(None);
        };
        let Some((mut a, b)) = self
            .with_enough(&a, b.most())?
            .zip(self.with_enough(&b, a.most())?)
        else {
            return Ok(None);
        };
        // The other side runs out before any more of the surplus is reached.
        a.surplus.clear();
        let Some((first, second, keys)) =
            Self::streams(&a, &b).filter(|(.., keys)| keys.items().len() <= MOST_PAIRED_FACES)
        else {
            return Ok(None);
        };
        let images = self.remember(
            Site::Builtin(Builtin::PairOff),
            &[keys.clone(), function.clone()],
            || {
                let pairs = keys.items().iter().cartesian_product(keys.items());
                let images = pairs.map(|(x, y)| {
                    // Rolls that show a tail are left unexplored, and an absent die meets no other.
                    let known = x.is_number() && y.is_number();
                    if known {
                        self.apply_plain(function, &[x.clone(), y.clone()])
                    } else {
                        Ok(Value::Nothing.into())
                    }
                });
                Ok(self
                    .sure_images(images)?
                    .map_or(Value::Nothing, Value::list)
                    .into())
            },
        )?;
        Ok(images
            .sure()
            .filter(|images| !images.is_nothing())
            .map(|images| {
                let shape = Shape {
                    emitter: Emitter::Pairs(first, second),
                    keys,
                    images: Some(images.clone()),
                };
                a.with_shape(Rc::new(shape)).in_form(Form::Pool).into()
            }))
    }
}
