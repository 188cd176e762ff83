//! Functions of lists.

use std::ops::RangeInclusive;

use dashu_int::UBig;

use crate::{
    eval::{
        evaluator::Evaluator,
        odds::Mixer,
        stop::{Result, explored},
        value::{Ask, Form, Holds, Odds, Value},
    },
    plan::Builtin,
};

impl Evaluator<'_> {
    pub(super) fn of_lists(&self, builtin: Builtin, values: &[Value]) -> Result<Value> {
        let first = self.expect_list(&values[0])?;
        let second = values
            .get(1)
            .map_or(Ok(&[][..]), |second| self.expect_list(second))?;
        self.check_length(first.len() + second.len())?;
        self.checked(match builtin {
            Builtin::Reverse => Value::list(first.iter().rev().cloned()),
            _ => Value::list(first.iter().chain(second).cloned()),
        })
    }

    pub(super) fn position(&self, list: &Value, test: &Value) -> Result<Odds> {
        let mut mixer = Mixer::new(self);
        // The plays in which no item has passed yet.
        let mut searching = Odds::from(Value::ZERO);
        for (item, place) in self.expect_list(list)?.iter().zip(1..) {
            let Some(passes) = explored(self.test(test, item))? else {
                return mixer.finish(UBig::ONE);
            };
            match (&searching, passes.sure()) {
                (_, Some(Value::Truth(false))) => continue,
                (Odds::Sure(_), Some(_)) => return Ok(Value::Whole(place).into()),
                _ => {}
            }
            let (found, not_found) = self.part_by(&searching, |_| Ok(passes.clone()))?;
            mixer.mix(self.map(&found, |_| Ok(Value::Whole(place)))?, UBig::ONE)?;
            searching = not_found;
            if searching.count() == 0 {
                break;
            }
        }
        mixer.mix(searching, UBig::ONE)?;
        mixer.finish(UBig::ONE)
    }

    pub(super) fn rounds(&self, values: &[Value]) -> Result<Value> {
        const WORTH_COUNTING: RangeInclusive<usize> = 4..=100_000;
        // The loop itself is left to deal with a roll or an error.
        let sure = |function: &Value, counter: &Value| match self
            .apply_plain(function, std::slice::from_ref(counter))
        {
            Ok(Odds::Sure(value @ (Value::Whole(_) | Value::Truth(_)))) => Some(value),
            _ => None,
        };
        let count = || {
            let mut counter = values[0].clone();
            for rounds in 0..=*WORTH_COUNTING.end() {
                if rounds > 0 || values[1] == Value::Truth(true) {
                    match sure(&values[3], &counter)? {
                        Value::Truth(true) => return Some((rounds, counter)),
                        Value::Truth(false) => {}
                        _ => return None,
                    }
                }
                counter = sure(&values[2], &counter)?;
            }
            None
        };
        let is_exact = !self.sampler.active.get() && !Holds::of(values).any(Holds::IDENTITY);
        let (rounds, end) = is_exact.then(count).flatten().unwrap_or_default();
        self.budget.spend(20 * rounds as u64)?;
        let rounds = if WORTH_COUNTING.contains(&rounds) {
            rounds
        } else {
            0
        };
        Ok(Value::list(std::iter::repeat_n(end, rounds)))
    }

    /// `list[index]`. One item of `sorted(pool)` needs only that rank.
    pub fn item_of(&self, list: &Value, index: &Value) -> Result<Odds> {
        let Value::Unrolled(pool) = list else {
            let items = self.expect_list(list)?;
            return Ok(items[self.place_in(items.len(), index)?].clone().into());
        };
        if let (true, Form::Sorted, Some(places @ 1..)) = (pool.is_sets(), pool.form, index.small())
        {
            let largest = self.ask(pool, Ask::LargestSets(places as u64))?;
            return self.map(&largest, |sets| {
                Ok(sets.items()[self.place_in(sets.items().len(), index)?].clone())
            });
        }
        // An exploding pool has no certain size, but its first places are sure to be filled.
        let sure = |size: u64| {
            pool.size().is_some()
                || index
                    .small()
                    .is_some_and(|index| (1..=size as i64).contains(&index))
        };
        if let (Form::Sorted, Some(size), None) = (
            pool.form,
            pool.least().filter(|&size| sure(size)),
            pool.resolved(),
        ) {
            let place = self.place_in(usize::try_from(size).unwrap_or(usize::MAX), index)? as u64;
            if let Some(Odds::Sure(Value::Unrolled(one))) =
                self.rank_places(pool, place..place + 1)?
            {
                return self.map(&self.list_members(&one)?, |one| {
                    Ok(one.items().first().cloned().unwrap_or_default())
                });
            }
        }
        if pool.form == Form::Pool {
            self.expect_list(list)?;
        }
        self.bind(&self.list_members(pool)?, |list| self.item_of(list, index))
    }
}
