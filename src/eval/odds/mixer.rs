//! Collecting weighted outcomes and distributions into one distribution.

use std::rc::Rc;

use dashu_base::BitTest;
use dashu_int::UBig;
use hashbrown::{HashTable, hash_table::Entry};
use itertools::Itertools;

use super::window::Window;
use crate::{
    dist::integers::{common_multiple, reduce},
    eval::{
        context::Context,
        operators::check_bits,
        stop::Result,
        value::{Holds, Odds, Outcome, Spread, Value, hash_of, sort_outcomes},
    },
};

/// Up to this many outcomes are searched one by one.
const FEW: usize = 8;
/// How many outcomes of distributions may wait for a common total.
const MOST_WAITING: usize = 1 << 17;

/// Distributions wait, so that their common total is found once and each weight is scaled once.
pub struct Mixer<'a> {
    context: &'a Context<'a>,
    outcomes: Vec<Outcome>,
    /// Built when an outcome first comes out of order.
    index: HashTable<u32>,
    rising: bool,
    /// Takes small whole outcomes, once there are several and they come out of order.
    window: Option<Window>,
    /// What the weights so far have been multiplied by.
    scale: UBig,
    waiting: Vec<(Rc<Spread>, UBig)>,
    waiting_outcomes: usize,
}

pub fn least_common_multiple<'a>(
    context: &Context,
    totals: impl IntoIterator<Item = &'a UBig>,
) -> Result<UBig> {
    let mut multiple = UBig::ONE;
    let mut previous = None;
    for total in totals {
        if previous.replace(total) == Some(total) || total.is_one() {
            continue;
        }
        if multiple.is_one() {
            multiple = total.clone();
            continue;
        }
        context.spend_on_division(total.as_words().len())?;
        multiple = common_multiple(multiple, total);
        check_bits(multiple.bit_len())?;
    }
    Ok(multiple)
}

impl<'a> Mixer<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            outcomes: Vec::new(),
            index: HashTable::new(),
            rising: true,
            window: None,
            scale: UBig::ONE,
            waiting: Vec::new(),
            waiting_outcomes: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, value: Value, mut weight: UBig) -> Result<()> {
        if !self.scale.is_one() {
            weight *= &self.scale;
        }
        self.insert(value, weight)
    }

    #[inline]
    pub fn mix(&mut self, odds: Odds, weight: UBig) -> Result<()> {
        match odds {
            Odds::Sure(value) => self.add(value, weight),
            Odds::Spread(spread) => self.wait(spread, weight),
        }
    }

    fn wait(&mut self, spread: Rc<Spread>, weight: UBig) -> Result<()> {
        if let Some((_, sum)) = self
            .waiting
            .iter_mut()
            .rev()
            .take(FEW)
            .find(|(known, _)| Rc::ptr_eq(known, &spread))
        {
            *sum += weight;
            return Ok(());
        }
        self.waiting_outcomes += spread.outcomes.len();
        self.waiting.push((spread, weight));
        if self.waiting_outcomes > MOST_WAITING {
            self.admit_waiting()
        } else {
            Ok(())
        }
    }

    /// Multiplies every weight given so far.
    pub fn multiply(&mut self, factor: &UBig) -> Result<()> {
        self.close_window();
        let waiting = self.waiting.iter_mut().map(|(_, weight)| weight);
        for weight in self
            .outcomes
            .iter_mut()
            .map(|(_, weight)| weight)
            .chain(waiting)
        {
            *weight *= factor;
            self.context.spend_on(weight)?;
        }
        Ok(())
    }

    fn admit_waiting(&mut self) -> Result<()> {
        self.waiting_outcomes = 0;
        // A pool's answer is over the weight of the earlier answers, which is a factor of its own
        // weight here. The common multiple of many such totals would be far longer than any.
        let mut totals = self.waiting.iter().map(|(spread, _)| &spread.total);
        let cancels = self.waiting.len() > FEW && !totals.all_equal();
        let mut waiting = Vec::with_capacity(self.waiting.len());
        for (spread, mut weight) in self.waiting.drain(..) {
            let mut total = spread.total.clone();
            if cancels {
                self.context
                    .spend_on_division(total.as_words().len().min(weight.as_words().len()))?;
                reduce(
                    std::slice::from_mut(&mut weight),
                    |weight| weight,
                    &mut total,
                );
            }
            waiting.push((spread, weight, total));
        }
        let totals = waiting.iter().map(|(.., total)| total);
        let scale = least_common_multiple(self.context, totals.chain([&self.scale]))?;
        if scale != self.scale {
            self.multiply(&(&scale / &self.scale))?;
            self.scale = scale;
        }
        for (spread, weight, total) in waiting {
            let factor = weight * (&self.scale / total);
            for (value, weight) in &spread.outcomes {
                self.insert(value.clone(), weight * &factor)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn insert(&mut self, value: Value, weight: UBig) -> Result<()> {
        self.context.spend_on(&weight)?;
        if weight.is_zero() || self.is_taken_by_window(&value, &weight) {
            return Ok(());
        }
        let was_few = self.rising || self.outcomes.len() < FEW;
        self.list(value, weight);
        if was_few && !self.rising && self.outcomes.len() >= FEW && self.window.is_none() {
            self.open_window();
        }
        Ok(())
    }

    #[inline]
    fn is_taken_by_window(&mut self, value: &Value, weight: &UBig) -> bool {
        let (Some(window), Value::Whole(whole)) = (&mut self.window, value) else {
            return false;
        };
        u64::try_from(weight).is_ok_and(|weight| window.add(*whole, weight))
    }

    #[inline(never)]
    fn open_window(&mut self) {
        (self.window, self.rising) = (Some(Window::default()), true);
        self.index.clear();
        for (value, weight) in std::mem::take(&mut self.outcomes) {
            if !self.is_taken_by_window(&value, &weight) {
                self.list(value, weight);
            }
        }
    }

    fn close_window(&mut self) {
        for (whole, weight) in self
            .window
            .take()
            .into_iter()
            .flat_map(Window::into_outcomes)
        {
            self.list(Value::Whole(whole), weight.into());
        }
    }

    fn list(&mut self, value: Value, weight: UBig) {
        if self.rising {
            match self.outcomes.last_mut() {
                Some((last, sum)) if *last == value => return *sum += weight,
                Some((last, _)) if value.node().is_some() || *last >= value => self.rising = false,
                _ => return self.outcomes.push((value, weight)),
            }
        }
        match self.find_or_index(&value) {
            Some(place) => self.outcomes[place].1 += weight,
            None => self.outcomes.push((value, weight)),
        }
    }

    /// Where the value is. If it is new, the caller pushes it.
    fn find_or_index(&mut self, value: &Value) -> Option<usize> {
        let outcomes = &self.outcomes;
        if outcomes.len() < FEW {
            return outcomes.iter().position(|(known, _)| known == value);
        }
        let hash_at = |&place: &u32| hash_of(&outcomes[place as usize].0);
        for place in self.index.len() as u32..outcomes.len() as u32 {
            self.index.insert_unique(hash_at(&place), place, hash_at);
        }
        match self.index.entry(
            hash_of(value),
            |&place| outcomes[place as usize].0 == *value,
            hash_at,
        ) {
            Entry::Occupied(entry) => Some(*entry.get() as usize),
            Entry::Vacant(entry) => {
                entry.insert(outcomes.len() as u32);
                None
            }
        }
    }

    /// `total` is what the weights given are over.
    pub fn finish(mut self, mut total: UBig) -> Result<Odds> {
        if !self.waiting.is_empty() {
            self.admit_waiting()?;
        }
        self.close_window();
        total *= self.scale;
        check_bits(total.bit_len())?;
        let mut spread = Spread::new(self.outcomes, total);
        if spread.holds.any(Holds::OPEN) {
            spread = Spread::new(self.context.merge_outcomes(spread.outcomes)?, spread.total);
            self.rising = false;
        }
        if !self.rising
            && !spread.holds.any(Holds::UNORDERED)
            && spread.values().all(|value| value.node().is_none())
        {
            sort_outcomes(&mut spread.outcomes);
        }
        if spread.total.bit_len() <= 64 {
            reduce(
                &mut spread.outcomes,
                |(_, weight)| weight,
                &mut spread.total,
            );
        }
        Ok(spread.into())
    }
}
