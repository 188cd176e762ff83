//! The pool functions that extend a recipe. Each gives `None` where a sweep could not follow the
//! result, and the caller then lists the rolls.

use std::{ops::Range, rc::Rc};

use crate::{
    dist::pool::Ranks,
    eval::{
        evaluator::Evaluator,
        stop::Result,
        value::{Ask, Emitter, Form, Odds, Shape, Stream, Unrolled, Value, faces_of, union_of},
    },
    plan::Operator,
};

/// The most dice for which a table of all set sizes is drawn up.
const MOST_SET_SIZE: u64 = 100_000;

impl Unrolled {
    pub(super) fn with_faces(&self, stream: Stream) -> Unrolled {
        self.with_shape(Shape::of_faces(stream, self.shape.keys.clone()))
    }

    pub(super) fn has_only_numbers(&self) -> bool {
        self.shape
            .members()
            .items()
            .iter()
            .all(|face| face.is_number() || matches!(face, Value::Open(_) | Value::Nothing))
    }

    /// The form of a result that gives back a list for a list, unless the order would be lost.
    pub(super) fn ordered_form(&self) -> Option<Form> {
        (self.form != Form::Listed).then_some(self.form)
    }

    /// Whether its members are the sizes of a pool's sets.
    pub fn is_sets(&self) -> bool {
        matches!(self.shape.emitter, Emitter::Sets(_)) && self.shape.images.is_none()
    }

    pub fn sets(&self) -> Option<Unrolled> {
        let stream = self
            .shape
            .stream()
            .filter(|_| !self.has_surplus() && self.most() <= MOST_SET_SIZE)?;
        let shape = Shape {
            emitter: Emitter::Sets(stream.clone()),
            keys: Value::list((1..=self.most() as i64).map(Value::Whole)),
            images: None,
        };
        Some(self.with_shape(Rc::new(shape)).in_form(Form::Pool))
    }

    pub fn sorted(&self) -> Option<Unrolled> {
        (self.shape.stream().is_some() || self.is_sets())
            .then(|| self.clone().in_form(Form::Sorted))
    }
}

impl Evaluator<'_> {
    /// Moves so many of each surplus face into the stream: enough that more cannot change which
    /// faces the next step picks.
    pub(super) fn with_enough(&self, pool: &Unrolled, enough: u64) -> Result<Option<Unrolled>> {
        let Some(stream) = pool.shape.extensible() else {
            return Ok(None);
        };
        let mut grown = pool.clone();
        if pool.surplus.is_empty() {
            return Ok(Some(grown));
        }
        let (mut extra, wanted) = (Vec::new(), Value::integer(enough));
        for (face, count) in &mut grown.surplus {
            if !face.is_number() {
                return Err(self.unsettled_by(count));
            }
            if self.less(count, &wanted)? {
                return Err(self.unsettled_by(count));
            }
            extra.extend(std::iter::repeat_n(
                face.clone(),
                self.check_length(enough as usize)?,
            ));
            *count = self.operate(Operator::Subtract, count, &wanted)?;
        }
        let extra = Value::pool(extra);
        let keys = union_of([pool.shape.keys.clone(), faces_of(&extra)].into_iter());
        Ok(Some(grown.with_shape(Shape::of_faces(
            Stream::Union(vec![stream.clone(), Stream::Fixed(extra)]),
            keys,
        ))))
    }

    pub fn rank_unrolled(&self, pool: &Unrolled, ranks: Ranks) -> Result<Option<Odds>> {
        if let (true, Ranks::Highest(count)) = (pool.is_sets(), ranks) {
            return self.ask(pool, Ask::LargestSets(count)).map(Some);
        }
        let (enough, keeps_surplus) = match ranks {
            Ranks::Highest(count) | Ranks::Lowest(count) => (count, false),
            Ranks::DropHighest(count) | Ranks::DropLowest(count) => (count, true),
            Ranks::Middle(_) if pool.has_surplus() => return Ok(None),
            Ranks::Middle(_) => (0, false),
        };
        let Some(mut pool) = self
            .with_enough(pool, enough)?
            .filter(Unrolled::has_only_numbers)
        else {
            return Ok(None);
        };
        if !pool.has_surplus() && ranks.window(pool.most()) == (0..pool.most()) {
            return Ok(Some(pool.in_form(Form::Pool).into()));
        }
        if !keeps_surplus {
            pool.surplus.clear();
        }
        Ok(pool.shape.stream().map(|stream| {
            pool.with_faces(Stream::Ranks(Rc::new(stream.clone()), ranks))
                .in_form(Form::Pool)
                .into()
        }))
    }

    /// The members at some places, counted from 0 at the highest, if a recipe can say that.
    pub fn rank_places(&self, pool: &Unrolled, places: Range<u64>) -> Result<Option<Odds>> {
        match self.rank_unrolled(pool, Ranks::Highest(places.end))? {
            Some(Odds::Sure(Value::Unrolled(top))) => {
                self.rank_unrolled(&top, Ranks::DropHighest(places.start))
            }
            _ => Ok(None),
        }
    }

    /// A pool in which only the presence of each face matters.
    fn presence(&self, pool: &Unrolled) -> Result<Option<Unrolled>> {
        Ok(self.with_enough(pool, 1)?.map(|pool| Unrolled {
            surplus: Vec::new(),
            ..pool
        }))
    }

    pub fn unique_unrolled(&self, pool: &Unrolled) -> Result<Option<Odds>> {
        let Some(pool) = self
            .presence(pool)?
            .filter(|pool| pool.ordered_form().is_some())
        else {
            return Ok(None);
        };
        Ok(pool.shape.stream().map(|stream| {
            pool.with_faces(Stream::Unique(Rc::new(stream.clone())))
                .into()
        }))
    }

    pub fn straight_unrolled(&self, pool: &Unrolled) -> Result<Option<Odds>> {
        let whole = |pool: &Unrolled| {
            pool.shape
                .keys
                .items()
                .iter()
                .all(|face| matches!(face, Value::Whole(_) | Value::Open(_) | Value::Nothing))
        };
        self.presence(pool)?
            .filter(whole)
            .map(|pool| match pool.shape.stream() {
                // Repeated faces make no straight longer.
                Some(Stream::Unique(all)) => {
                    self.ask(&pool.with_faces(Stream::clone(all)), Ask::Straight)
                }
                _ => self.ask(&pool, Ask::Straight),
            })
            .transpose()
    }
}
