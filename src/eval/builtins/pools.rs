//! Pool functions. An unrolled pool stays unrolled where a sweep can follow the result; otherwise
//! its rolls are listed, and each goes to the plain definition in [`super::rolled`].

use dashu_int::UBig;

use crate::{
    dist::pool::Ranks,
    eval::{
        evaluator::Evaluator,
        pool::Mapping,
        stop::{Result, error},
        value::{Form, Holds, Odds, Operands, Source, Unrolled, Value, Values, Visits},
    },
    plan::{Builtin, Operator},
    source::Span,
};

/// A fold over no more rolls than this goes roll by roll, each of which is remembered.
const FEW_ROLLS: f64 = 500.0;

fn is_collection(value: &Value) -> bool {
    matches!(value, Value::Pool(_) | Value::List(_) | Value::Unrolled(_))
}

impl Evaluator<'_> {
    /// The ranks that a function keeps, if that is what it does.
    pub fn ranks(&self, builtin: Builtin, values: &[Value]) -> Result<Option<Ranks>> {
        use Builtin::*;
        let ranks = match builtin {
            Highest | Take => Ranks::Highest,
            Lowest => Ranks::Lowest,
            DropHighest | Skip => Ranks::DropHighest,
            DropLowest => Ranks::DropLowest,
            Middle => Ranks::Middle,
            _ => return Ok(None),
        };
        Ok(Some(ranks(
            self.expect_count(&values[1], "the number to keep or drop")?,
        )))
    }

    pub(super) fn of_pool(&self, builtin: Builtin, values: &[Value]) -> Result<Odds> {
        let unrolled = || {
            values.iter().enumerate().filter_map(|(place, value)| {
                if let Value::Unrolled(pool) = value {
                    Some((place, pool))
                } else {
                    None
                }
            })
        };
        // Listing a named pool may leave the other one unrolled, but not the other way round.
        let Some((place, pool)) =
            unrolled().min_by_key(|(_, pool)| (pool.resolved().is_none(), pool.name == 0))
        else {
            return self.of_rolled(builtin, values);
        };
        if pool.resolved().is_none()
            && let Some(result) = self.of_unrolled(builtin, values)?
        {
            return Ok(result);
        }
        let mut values = Values::from(values);
        self.bind(&self.list_members(pool)?, |members| {
            values[place] = members.clone();
            if builtin == Builtin::Pool {
                self.of_pool(builtin, &values)
            } else {
                self.builtin(builtin, &values)
            }
        })
    }

    fn of_unrolled(&self, builtin: Builtin, values: &[Value]) -> Result<Option<Odds>> {
        use Builtin::*;
        let pool = match (builtin, &values[0]) {
            (Pool, first) => return Ok(self.unite(first, &values[1])?.map(Odds::from)),
            (Without, first) => return self.without_unrolled(first, &values[1]),
            (PairOff, first) => return self.pair_off_unrolled(first, &values[1], &values[2]),
            (_, Value::Unrolled(pool)) => pool,
            _ => return Ok(None),
        };
        match (builtin, self.ranks(builtin, values)?) {
            (Take | Skip, _) if pool.form == Form::Pool => {
                self.expect_list(&values[0]).map(|_| None)
            }
            (Take | Skip, Some(ranks)) if pool.form == Form::Sorted => self
                .rank_unrolled(pool, ranks)?
                .map(|kept| {
                    self.bind(&kept, |kept| {
                        self.of_pool(Sorted, std::slice::from_ref(kept))
                    })
                })
                .transpose(),
            (Take | Skip, _) => Ok(None),
            (_, Some(ranks)) => self.rank_unrolled(pool, ranks),
            (Max | Min, _) => {
                let one = self.rank_unrolled(
                    pool,
                    if builtin == Max {
                        Ranks::Highest(1)
                    } else {
                        Ranks::Lowest(1)
                    },
                )?;
                let pick = |one: &Value| self.of_rolled(builtin, std::slice::from_ref(one));
                one.map(|one| self.bind(&self.listed(&one)?, pick))
                    .transpose()
            }
            (Sorted, _) => Ok(pool.sorted().map(Odds::from)),
            (Unique, _) => self.unique_unrolled(pool),
            (Sets, _) => Ok(pool.sets().map(Odds::from)),
            (Straight, _) => self.straight_unrolled(pool),
            (Fold, _) if !pool.has_at_most(FEW_ROLLS) => {
                self.fold_unrolled(pool, self.new_fold(&values[1], &values[2], Visits::Showing))
            }
            _ => Ok(None),
        }
    }

    /// Lists whatever is unrolled.
    pub fn listed(&self, odds: &Odds) -> Result<Odds> {
        self.bind(odds, |value| {
            if let Value::Unrolled(pool) = value {
                self.list_members(pool)
            } else {
                Ok(value.clone().into())
            }
        })
    }

    pub(super) fn pool(&self, operands: &[Odds], frame: &[Value]) -> Result<Odds> {
        let shared = Holds::of(frame).any(Holds::OPEN);
        let as_collection = |odds: &Odds| match odds {
            Odds::Spread(spread) if !spread.values().any(is_collection) => {
                Ok(Unrolled::dice([(1, self.detached(odds.clone(), frame))]).into())
            }
            _ => self.map(odds, |value| {
                Ok(if is_collection(value) {
                    value.clone()
                } else {
                    Value::pool([value.clone()])
                })
            }),
        };
        let operands: Operands = operands.iter().map(as_collection).collect::<Result<_>>()?;
        let unite = |pair: &[Value]| {
            // Members that join an unrolled pool lose their link to the tails that they came from.
            let unrolled = pair.iter().any(|value| matches!(value, Value::Unrolled(_)));
            let detach = |value: &Value| {
                if shared && unrolled && value.node().is_some() {
                    value.without_variance()
                } else {
                    value.clone()
                }
            };
            self.of_pool(Builtin::Pool, &[detach(&pair[0]), detach(&pair[1])])
        };
        match &operands[..] {
            [only] => self.map(only, |value| {
                Ok(if let Value::Unrolled(pool) = value {
                    Unrolled::clone(pool).in_form(Form::Pool).into()
                } else {
                    Value::pool(value.items().iter().cloned())
                })
            }),
            _ => operands[1..]
                .iter()
                .try_fold(operands[0].clone(), |so_far, next| {
                    self.bind_all(&[so_far, next.clone()], &mut |pair| unite(pair))
                }),
        }
    }

    pub(super) fn draw(&self, count: &Value, deck: &Value, span: Span) -> Result<Odds> {
        let count = self.expect_count(count, "the number to draw")?;
        self.bind(&self.listed(&deck.clone().into())?, |deck| {
            let cards = self.expect_known(deck)?;
            if count > cards.len() as u64 {
                return Err(error(format!(
                    "this draws {count} from a list of only {}",
                    cards.len()
                )));
            }
            if count == 0 {
                return Ok(Value::pool([]).into());
            }
            if !self.sampler.active.get() {
                return Ok(Unrolled::new(
                    vec![Source::Cards {
                        count,
                        deck: Value::pool(cards.iter().cloned()),
                    }],
                    Form::Pool,
                )
                .into());
            }
            let mut left = cards.to_vec();
            let mut take = || {
                left.swap_remove(
                    usize::try_from(self.sampler.below(&UBig::from(left.len()))).unwrap_or(0),
                )
            };
            let hand: Vec<Value> = (0..count).map(|_| take()).collect();
            self.sampler.record(usize::MAX, span, &hand);
            Ok(Value::pool(hand).into())
        })
    }

    /// The number of members, or a pool whose total is that.
    pub(super) fn size(&self, collection: &Value) -> Result<Odds> {
        match collection {
            Value::Unrolled(pool) => pool.size().map_or_else(
                || self.marks(collection, Mapping::Constant, &Value::Whole(1)),
                |size| Ok(Value::integer(size).into()),
            ),
            _ => Ok(Value::Whole(self.expect_members(collection)?.len() as i64).into()),
        }
    }

    /// The number of members that a mapping marks, or a pool or list whose total is that.
    pub(super) fn marks(&self, collection: &Value, mapping: Mapping, with: &Value) -> Result<Odds> {
        let members = match collection {
            Value::Unrolled(pool) => {
                return self.known_count(pool, mapping, with)?.map_or_else(
                    || self.map_members(collection, mapping, with),
                    |count| Ok(count.into()),
                );
            }
            _ => self.expect_members(collection)?,
        };
        let mut count = 0;
        let mut uncertain = Vec::new();
        for member in members {
            match self.image(mapping, with, member)? {
                Odds::Sure(mark) => count += mark.small().unwrap_or(0),
                mark => uncertain.push((1, mark)),
            }
        }
        let count = Odds::from(Value::Whole(count));
        Ok(if uncertain.is_empty() {
            count
        } else {
            Unrolled::dice(uncertain.into_iter().chain([(1, count)])).into()
        })
    }

    #[inline]
    pub(super) fn counted(&self, marks: Odds) -> Result<Odds> {
        if matches!(marks, Odds::Sure(Value::Whole(_))) {
            Ok(marks)
        } else {
            self.totals(&marks, true)
        }
    }

    /// The lesser of 1 and the number of marks. That is all that a named pool is then asked, so its
    /// states do not tell the other counts apart.
    pub(super) fn at_most_one(&self, marks: Odds) -> Result<Odds> {
        if let Odds::Sure(Value::Unrolled(pool)) = &marks
            && let Some(some) = self.ask_for_some(pool)?
        {
            return Ok(some);
        }
        self.combine(
            Operator::Cap,
            &self.counted(marks)?,
            &Value::Whole(1).into(),
        )
    }

    /// Whether some member is marked, or with `wanted` false, whether none is.
    pub(super) fn some_marked(&self, marks: Odds, wanted: bool) -> Result<Odds> {
        let operator = if wanted {
            Operator::Greater
        } else {
            Operator::LessOrEqual
        };
        self.map(&self.at_most_one(marks)?, |count| {
            self.operate(operator, count, &Value::ZERO)
        })
    }

    /// `value in collection`.
    pub fn is_in(&self, value: &Odds, collection: &Odds) -> Result<Odds> {
        let one = |value: &Value, collection: &Value| match collection {
            Value::Unrolled(_) => {
                self.some_marked(self.marks(collection, Mapping::Equals, value)?, true)
            }
            _ => self
                .operate(Operator::In, value, collection)
                .map(Odds::Sure),
        };
        self.bind(collection, |collection| {
            self.bind(value, |value| one(value, collection))
        })
    }
}
