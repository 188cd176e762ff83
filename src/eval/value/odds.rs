//! Distributions over values.

use std::{cell::OnceCell, rc::Rc};

use dashu_base::BitTest;
use dashu_int::UBig;
use smallvec::SmallVec;

use super::{Holds, Value, distinct};
use crate::dist::{integers::reduce, sum::Dense, words::Sum};

pub type Outcome = (Value, UBig);
pub type Operands = SmallVec<[Odds; 4]>;

/// What an expression evaluates to.
#[derive(Clone, Debug)]
pub enum Odds {
    Sure(Value),
    Spread(Rc<Spread>),
}

/// Distinct outcomes with whole weights over one total. Whatever the weights fall short of the
/// total is the chance of the plays left unexplored.
#[derive(Debug)]
pub struct Spread {
    /// Rising if they are all numbers, truths, labels or tails.
    pub outcomes: Vec<Outcome>,
    pub total: UBig,
    pub holds: Holds,
    /// Every outcome is a [`Value::Whole`].
    pub all_whole: bool,
    /// Kept by whoever works it out, if all the outcomes are whole numbers and none is unexplored.
    pub mean: OnceCell<Value>,
    mass: OnceCell<UBig>,
    /// The weight before every so many outcomes.
    rungs: OnceCell<Vec<UBig>>,
    faces: OnceCell<Value>,
    dense: OnceCell<Option<Box<Dense>>>,
}

impl Spread {
    pub fn new(outcomes: Vec<Outcome>, total: UBig) -> Spread {
        let values = outcomes.iter().map(|(value, _)| value);
        let all_whole = values.clone().all(|value| matches!(value, Value::Whole(_)));
        let holds = if all_whole {
            Holds::default()
        } else {
            Holds::of(values)
        };
        Spread {
            outcomes,
            total,
            holds,
            all_whole,
            mean: OnceCell::new(),
            mass: OnceCell::new(),
            rungs: OnceCell::new(),
            faces: OnceCell::new(),
            dense: OnceCell::new(),
        }
    }

    /// For weights whose sum is known already.
    pub fn with_mass(self, mass: UBig) -> Spread {
        Spread {
            mass: mass.into(),
            ..self
        }
    }

    /// The same outcomes as machine words, if they suit that.
    pub fn dense(&self) -> Option<&Dense> {
        let small = |(value, weight): &Outcome| Some((value.small()?, u64::try_from(weight).ok()?));
        let dense = || {
            let faces: Option<Vec<_>> = self.outcomes.iter().map(small).collect();
            Dense::new(&faces?).map(Box::new)
        };
        let fits = self.all_whole && self.total.bit_len() <= 64;
        fits.then(|| self.dense.get_or_init(dense).as_deref())?
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + Clone {
        self.outcomes.iter().map(|(value, _)| value)
    }

    /// Its outcomes as a rising list.
    pub fn faces(&self) -> &Value {
        self.faces
            .get_or_init(|| Value::list(distinct(self.values())))
    }

    /// The weight of the plays that were explored.
    pub fn mass(&self) -> &UBig {
        self.mass.get_or_init(|| mass(&self.outcomes))
    }

    /// The weight of the outcomes before a place. After the first time, that takes only a few steps.
    pub fn mass_before(&self, place: usize) -> UBig {
        const STRIDE: usize = 16;
        let rungs = self.rungs.get_or_init(|| {
            let mut running = UBig::ZERO;
            let steps = self.outcomes.chunks_exact(STRIDE).map(|chunk| {
                running += mass(chunk);
                running.clone()
            });
            [UBig::ZERO].into_iter().chain(steps).collect()
        });
        &rungs[place / STRIDE] + mass(&self.outcomes[place - place % STRIDE..place])
    }

    /// Whether every play was explored.
    pub fn is_complete(&self) -> bool {
        *self.mass() == self.total
    }

    /// The same chances, given that the play was explored.
    pub fn normalised(&self) -> Spread {
        Spread::new(self.outcomes.clone(), self.mass().clone())
    }
}

pub fn sort_outcomes(outcomes: &mut [Outcome]) {
    outcomes.sort_unstable_by(|a, b| a.0.cmp(&b.0));
}

pub fn mass(outcomes: &[Outcome]) -> UBig {
    let weights = outcomes.iter().map(|(_, weight)| weight);
    let add = |sum: u64, weight| sum.checked_add(u64::try_from(weight).ok()?);
    weights
        .clone()
        .try_fold(0, add)
        .map_or_else(|| Sum::of(weights).to_number(), UBig::from)
}

impl From<Value> for Odds {
    fn from(value: Value) -> Odds {
        Odds::Sure(value)
    }
}

impl From<Spread> for Odds {
    fn from(mut spread: Spread) -> Odds {
        match spread.outcomes.as_mut_slice() {
            [(value, weight)] if *weight == spread.total => Odds::Sure(std::mem::take(value)),
            _ => Odds::Spread(Rc::new(spread)),
        }
    }
}

impl Odds {
    /// No play is explored.
    pub fn unexplored() -> Odds {
        Spread::new(Vec::new(), UBig::ONE).into()
    }

    pub fn spread(&self) -> Rc<Spread> {
        match self {
            Odds::Sure(value) => Rc::new(Spread::new(vec![(value.clone(), UBig::ONE)], UBig::ONE)),
            Odds::Spread(spread) => spread.clone(),
        }
    }

    pub fn sure(&self) -> Option<&Value> {
        if let Odds::Sure(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn total(&self) -> &UBig {
        if let Odds::Spread(spread) = self {
            &spread.total
        } else {
            &ONE
        }
    }

    pub fn count(&self) -> usize {
        if let Odds::Spread(spread) = self {
            spread.outcomes.len()
        } else {
            1
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Value, &UBig)> + Clone {
        let (sure, outcomes) = match self {
            Odds::Sure(value) => (Some((value, &ONE)), &[][..]),
            Odds::Spread(spread) => (None, &spread.outcomes[..]),
        };
        sure.into_iter()
            .chain(outcomes.iter().map(|(value, weight)| (value, weight)))
    }

    #[inline]
    pub fn holds(&self) -> Holds {
        match self {
            Odds::Sure(value) => value.holds(),
            Odds::Spread(spread) => spread.holds,
        }
    }

    /// Whether, if it is read only once, it can be kept whole until then. Plays left unexplored
    /// must count at once, since they may hold an error.
    pub fn can_wait(&self) -> bool {
        !self.holds().any(Holds::NAMED)
            && !matches!(self, Odds::Spread(spread) if !spread.is_complete())
    }

    /// Whether two independent rolls plainly have the same odds.
    pub fn is_like(&self, other: &Odds) -> bool {
        self.total() == other.total()
            && self.iter().eq(other.iter())
            && !self.holds().any(Holds::OPEN)
    }

    /// As one value, to keep in a slot or to look a result up by.
    pub fn packed(self) -> Value {
        match self {
            Odds::Sure(value) => value,
            Odds::Spread(spread) => Value::Deferred(spread),
        }
    }

    #[inline]
    pub fn unpack(value: &Value) -> Odds {
        match value {
            Value::Deferred(spread) => Odds::Spread(spread.clone()),
            _ => Odds::Sure(value.clone()),
        }
    }

    /// In lowest terms, which is worth its GCDs before the weights are raised to a power.
    pub fn reduced(self) -> Odds {
        match &self {
            Odds::Spread(spread) if (65..=1 << 14).contains(&spread.total.bit_len()) => {
                let (mut outcomes, mut total) = (spread.outcomes.clone(), spread.total.clone());
                reduce(&mut outcomes, |(_, weight)| weight, &mut total);
                if total == spread.total {
                    self
                } else {
                    Spread::new(outcomes, total).into()
                }
            }
            _ => self,
        }
    }
}

static ONE: UBig = UBig::ONE;
