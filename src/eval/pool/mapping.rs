//! Applying a function or a test to each member of a pool or a list.
//!
//! Independent dice stay independent, with new faces. Any other recipe gets a table of what each
//! face stands for, provided that the function does not roll.

use std::rc::Rc;

use itertools::Itertools;

use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::{Result, tried},
        value::{Form, Holds, Odds, Operands, Shape, Source, Stream, Unrolled, Value},
    },
    plan::{FieldId, Fields},
};

/// A list with no more combinations than this is listed at once.
const FEW_COMBINATIONS: f64 = 64.0;

/// What is done with the value that goes with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mapping {
    /// The member becomes the function's result.
    Each,
    /// It stays if it passes the test.
    Keep,
    /// It becomes whether it passes the test.
    Passes,
    /// It becomes whether it fails the test.
    Fails,
    /// It becomes whether it equals the value.
    Equals,
    /// It becomes the value.
    Constant,
    /// It keeps the fields that the value lists, as the bits of [`Fields`].
    Fields,
    /// It becomes the field that the value numbers.
    Field,
}

impl Evaluator<'_> {
    /// What one member becomes.
    pub fn image(&self, mapping: Mapping, with: &Value, member: &Value) -> Result<Odds> {
        let by_test = |result: &dyn Fn(bool) -> Value| {
            self.map(&self.test(with, member)?, |truth| {
                Ok(result(*truth == Value::Truth(true)))
            })
        };
        let image = match mapping {
            _ if member.is_nothing() => Ok(Value::Nothing.into()),
            Mapping::Each => self.apply_plain(with, std::slice::from_ref(member)),
            Mapping::Keep => by_test(&|passes| {
                if passes {
                    member.clone()
                } else {
                    Value::Nothing
                }
            }),
            Mapping::Passes => self.test(with, member),
            Mapping::Fails => by_test(&|passes| Value::Truth(!passes)),
            Mapping::Equals => Ok(Value::Truth(self.equal(member, with)?).into()),
            Mapping::Fields => Ok(member
                .with_only(Fields(with.small().unwrap_or(-1) as u64))
                .into()),
            Mapping::Field => Ok(member.field(with.small().unwrap_or(0) as FieldId).into()),
            Mapping::Constant => Ok(with.clone().into()),
        };
        image.map_err(|stop| self.blame(stop, "a member", member))
    }

    /// Maps a pool or a list, which stays what it is.
    pub fn map_members(&self, collection: &Value, mapping: Mapping, with: &Value) -> Result<Odds> {
        if let Value::Unrolled(pool) = collection {
            return match pool.resolved() {
                Some(members) => self.map_members(&members, mapping, with),
                None => match self.map_unrolled(pool, mapping, with)? {
                    Some(mapped) => Ok(mapped.into()),
                    None => self.bind(&self.list_members(pool)?, |members| {
                        self.map_members(members, mapping, with)
                    }),
                },
            };
        }
        let images: Operands = self
            .expect_members(collection)?
            .iter()
            .map(|member| self.image(mapping, with, member))
            .try_collect()?;
        let sharers = [collection.clone(), with.clone()];
        match collection {
            Value::List(_) => self.independent_list(&images, &sharers),
            _ if images.iter().all(|image| image.sure().is_some()) => self
                .checked(Value::pool(
                    images
                        .into_iter()
                        .map(Odds::packed)
                        .filter(|image| !image.is_nothing()),
                ))
                .map(Odds::Sure),
            _ => Ok(Unrolled::dice(
                images
                    .into_iter()
                    .map(|image| (1, self.detached(image, &sharers))),
            )
            .into()),
        }
    }

    fn map_unrolled(
        &self,
        pool: &Unrolled,
        mapping: Mapping,
        with: &Value,
    ) -> Result<Option<Unrolled>> {
        let reorders = pool.form == Form::Sorted && mapping == Mapping::Each;
        let mut mapped = match pool.plain_dice() {
            _ if reorders => return Ok(None),
            Some(dice) => {
                let dice: Vec<_> = dice
                    .map(|(count, die)| self.map_die(die, mapping, with).map(|die| (count, die)))
                    .try_collect()?;
                match pool.form {
                    Form::Listed => Unrolled::new(
                        dice.into_iter()
                            .map(|(count, die)| Source::Dice {
                                count,
                                die: die.packed(),
                            })
                            .collect(),
                        Form::Listed,
                    ),
                    form => Unrolled::dice(dice).in_form(form),
                }
            }
            None => match self.map_shape(&pool.shape, mapping, with)? {
                Some(shape)
                    if mapping == Mapping::Each
                        && let Some(hand) = with_new_cards(pool, &shape) =>
                {
                    hand
                }
                Some(shape) => Unrolled {
                    surplus: Vec::new(),
                    ..pool.with_shape(shape)
                },
                None => return Ok(None),
            },
        };
        for (die, count) in &pool.surplus {
            let die = self.map_die(die, mapping, with)?;
            match die.sure() {
                Some(Value::Nothing) => {}
                // What each die becomes may rise and fall with their number.
                _ if with.holds().any(Holds::OPEN) && die.holds().any(Holds::OPEN) => {
                    return Err(self.unsettled_by(count));
                }
                None if pool.name != 0 => return Err(self.unsettled_by(count)),
                _ => mapped = mapped.with_surplus(die, count.clone()),
            }
        }
        Ok(Some(mapped))
    }

    fn map_die(&self, die: &Value, mapping: Mapping, with: &Value) -> Result<Odds> {
        self.remember(
            Site::MappedDie(mapping as u8),
            &[die.clone(), with.clone()],
            || {
                let mapped =
                    self.bind(&Odds::unpack(die), |face| self.image(mapping, with, face))?;
                Ok(self.detached(mapped, std::slice::from_ref(with)))
            },
        )
    }

    pub(super) fn map_shape(
        &self,
        shape: &Shape,
        mapping: Mapping,
        with: &Value,
    ) -> Result<Option<Rc<Shape>>> {
        let filtered = (mapping == Mapping::Keep)
            .then(|| shape.extensible())
            .flatten();
        let key = [
            shape.members().clone(),
            with.clone(),
            Value::Truth(filtered.is_some()),
        ];
        let images = self.remember(Site::MappedFaces(mapping as u8), &key, || {
            let images = self.sure_images(
                shape
                    .members()
                    .items()
                    .iter()
                    .map(|member| self.image(mapping, with, member)),
            )?;
            Ok(images
                .map_or(Value::Nothing, |images| {
                    Value::list(
                        images
                            .into_iter()
                            .filter(|image| filtered.is_none() || !image.is_nothing()),
                    )
                })
                .into())
        })?;
        Ok(images
            .sure()
            .filter(|images| !images.is_nothing())
            .map(|images| match filtered {
                Some(stream) => Shape::of_faces(
                    Stream::Keep(Rc::new(stream.clone()), images.clone()),
                    images.clone(),
                ),
                None => Rc::new(Shape {
                    emitter: shape.emitter.clone(),
                    keys: shape.keys.clone(),
                    images: Some(images.clone()),
                }),
            }))
    }

    /// A table of results, unless one rolls or fails. The face that fails may never come up, so
    /// whether that is an error is left to listing the rolls.
    pub(super) fn sure_images(
        &self,
        images: impl Iterator<Item = Result<Odds>>,
    ) -> Result<Option<Vec<Value>>> {
        let mut table = Vec::new();
        for image in images {
            self.budget.spend(20)?;
            let Some(Odds::Sure(image)) = tried(image)? else {
                return Ok(None);
            };
            table.push(image);
        }
        // A tail may be a roll in disguise, which must not be shared between equal faces.
        Ok((!Holds::of(&table).any(Holds::OPEN)).then_some(table))
    }

    /// A distribution made fit to be a die. A die's tails are copied for each roll, so their link
    /// to any tail in `sharers` is lost.
    pub fn detached(&self, odds: Odds, sharers: &[Value]) -> Odds {
        let shared = odds.holds().any(Holds::OPEN) && Holds::of(sharers).any(Holds::OPEN);
        if shared {
            self.map_tails(&odds, Value::without_variance)
        } else {
            odds
        }
        .reduced()
    }

    /// A list of independent items, which is left unrolled if it has many combinations.
    pub fn independent_list(&self, items: &[Odds], sharers: &[Value]) -> Result<Odds> {
        let combinations: f64 = items.iter().map(|item| item.count() as f64).product();
        if combinations <= FEW_COMBINATIONS
            || Holds::of(sharers).any(Holds::OPEN)
            || items.iter().any(|item| item.holds().any(Holds::UNORDERED))
        {
            return self.every_list(items);
        }
        Ok(Unrolled::new(
            items
                .iter()
                .map(|item| Source::Dice {
                    count: 1,
                    die: item.clone().packed(),
                })
                .collect(),
            Form::Listed,
        )
        .into())
    }

    pub(super) fn every_list(&self, items: &[Odds]) -> Result<Odds> {
        self.bind_all(items, &mut |items| {
            self.budget.spend(items.len() as u64 * 10)?;
            self.checked(Value::list(
                items.iter().filter(|item| !item.is_nothing()).cloned(),
            ))
            .map(Odds::Sure)
        })
    }
}

/// A draw that nothing else reads, from a deck of what its cards become. Those can then be ranked.
fn with_new_cards(pool: &Unrolled, mapped: &Shape) -> Option<Unrolled> {
    let ([Source::Cards { count, deck }], Some(Stream::Sources(_)), 0, None) =
        (&*pool.sources, pool.shape.stream(), pool.name, &pool.known)
    else {
        return None;
    };
    let (keys, images) = (mapped.keys.items(), mapped.members().items());
    let image = |card| Some(images[keys.binary_search(card).ok()?].clone());
    let cards: Vec<Value> = deck.items().iter().map(image).collect::<Option<_>>()?;
    let source = Source::Cards {
        count: *count,
        deck: Value::pool(cards),
    };
    (!mapped.members().holds().any(Holds::UNORDERED))
        .then(|| Unrolled::new(vec![source], pool.form))
}
