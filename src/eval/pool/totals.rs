//! What a pool stands for where it cannot stay a pool: its total.

use std::rc::Rc;

use dashu_int::UBig;
use itertools::Itertools;

use crate::{
    eval::{
        evaluator::Evaluator,
        memo::Site,
        stop::Result,
        value::{Ask, Form, Odds, Spread, Unrolled, Value, tally_dice},
    },
    plan::Operator,
};

impl Evaluator<'_> {
    /// Pools become their totals, and unrolled lists are listed.
    pub fn plain_value(&self, odds: &Odds) -> Result<Odds> {
        self.totals(odds, false)
    }

    /// Pools become their totals, and lists too if `lists` is set.
    pub fn totals(&self, odds: &Odds, lists: bool) -> Result<Odds> {
        if let Odds::Spread(spread) = odds
            && let Some((counts, die)) = counts_of_one_die(spread)
        {
            self.note("sum of a random number of dice");
            return self.compound(&counts, &spread.total, &self.summable(die)?);
        }
        self.bind(odds, |value| match value {
            Value::Pool(pool) => self.sum_of(&pool.items, true).map(Odds::Sure),
            Value::Truth(truth) if lists => Ok(Value::Whole((*truth).into()).into()),
            Value::List(list) if lists => self.sum_of(&list.items, false).map(Odds::Sure),
            Value::Unrolled(pool) if pool.form != Form::Pool && !lists => self.list_members(pool),
            Value::Unrolled(pool) if pool.name != 0 => self.total(pool),
            Value::Unrolled(pool) => {
                self.remember(Site::Total, std::slice::from_ref(value), || {
                    self.total(pool)
                })
            }
            _ => Ok(value.clone().into()),
        })
    }

    /// A pool of one member stands for that member, even if it is not a thing to add up.
    fn sum_of(&self, members: &[Value], is_pool: bool) -> Result<Value> {
        self.budget.spend(members.len() as u64 * 4)?;
        match members {
            [member @ (Value::Label(_) | Value::List(_))] if is_pool => Ok(member.clone()),
            _ => members.iter().try_fold(Value::ZERO, |sum, member| {
                self.operate(Operator::Add, &sum, member)
            }),
        }
    }

    fn total(&self, pool: &Rc<Unrolled>) -> Result<Odds> {
        let unsummable = || {
            pool.shape
                .members()
                .items()
                .iter()
                .any(|member| matches!(member, Value::Label(_) | Value::List(_)))
        };
        let mut parts = Vec::new();
        let mut sum = match pool.plain_dice() {
            _ if pool.known.is_none()
                && pool.most() <= 1
                && !pool.has_surplus()
                && unsummable() =>
            {
                return self.totals(&self.list_members(pool)?, true);
            }
            Some(dice) => {
                self.note("convolution of independent dice");
                for (die, count) in tally_dice(dice.map(|(count, die)| (count, die.clone()))) {
                    let key = [die.clone(), Value::integer(count)];
                    parts.push(self.remember(Site::Repeat, &key, || {
                        self.repeat(&self.summable(&die)?, count)
                    })?);
                }
                parts.pop().unwrap_or(Value::ZERO.into())
            }
            None => self.ask(pool, Ask::Total)?,
        };
        for (die, count) in &pool.surplus {
            let die = self.summable(die)?;
            parts.push(match count {
                Value::Open(count) => self.sum_of_tail(count, &die)?.into(),
                _ => self.repeat(&die, self.expect_count(count, "a number of dice")?)?,
            });
        }
        for part in parts {
            sum = self.add(&sum, &part)?;
        }
        Ok(sum)
    }

    /// A packed die on which an absent member counts as 0.
    fn summable(&self, die: &Value) -> Result<Odds> {
        let die = Odds::unpack(die);
        if !die.iter().any(|(face, _)| face.is_nothing()) {
            return Ok(die);
        }
        self.map(&die, |face| {
            Ok(if face.is_nothing() {
                Value::ZERO
            } else {
                face.clone()
            })
        })
    }
}

/// If the outcomes are pools that differ only in how many they have of one die: those numbers,
/// rising, and the die.
fn counts_of_one_die(spread: &Spread) -> Option<(Vec<(u64, UBig)>, &Value)> {
    let (mut counts, mut shared) = (Vec::new(), None);
    for (value, weight) in &spread.outcomes {
        let count = match value {
            Value::Pool(pool) if pool.items.is_empty() => 0,
            Value::Whole(0) => 0,
            Value::Unrolled(pool)
                if pool.form == Form::Pool && !pool.has_surplus() && pool.sources.len() == 1 =>
            {
                let (count, die) = pool.plain_dice()?.next()?;
                let first = *shared.get_or_insert(die);
                (first == die || Odds::unpack(first).is_like(&Odds::unpack(die)))
                    .then_some(count)?
            }
            _ => return None,
        };
        counts.push((count, weight.clone()));
    }
    counts.sort_unstable_by_key(|&(count, _)| count);
    let merge = |a: (u64, UBig), b: (u64, UBig)| {
        if a.0 == b.0 {
            Ok((a.0, a.1 + b.1))
        } else {
            Err((a, b))
        }
    };
    let counts = counts.into_iter().coalesce(merge).collect_vec();
    shared
        .filter(|_| counts.last().is_some_and(|&(most, _)| most > 1))
        .map(|die| (counts, die))
}
