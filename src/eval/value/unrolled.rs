//! Pools whose rolls are not listed.
//!
//! An [`Unrolled`] pool is a recipe: some dice and cards, and a [`Shape`] that filters, ranks and
//! maps them. Once it has a name, it also holds what has been asked of its roll.

use std::rc::Rc;

use dashu_int::UBig;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Holds, Odds, Shape, Source, Stream, Value, union_of};
use crate::plan::Tally;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unrolled {
    pub sources: Rc<[Source]>,
    pub shape: Rc<Shape>,
    pub form: Form,
    /// 0 until it is named. Pools with one name are made from the same roll.
    pub name: u64,
    pub known: Option<Rc<Known>>,
    /// More members, of which only the tail of their number is known: each a packed die and that tail.
    pub surplus: Vec<(Value, Value)>,
}

/// What a pool becomes once it is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Pool,
    /// A list, highest first.
    Sorted,
    /// A list with one item for each source, in order.
    Listed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub shape: Rc<Shape>,
    pub ask: Ask,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ask {
    Total,
    /// The lesser of 1 and the total of members that are truths or counts.
    Some,
    /// The total of the first of two streams, less that of the second.
    Margin,
    Members,
    Straight,
    /// The sizes of so many of the largest sets.
    LargestSets(u64),
    Fold(Rc<Fold>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    pub start: Value,
    /// It takes the state, a face, and that face's copies in each stream.
    pub function: Value,
    /// The part of the state that the function only adds to.
    pub tally: Option<Tally>,
    pub visits: Visits,
    /// No face is visited after the one that first changes the state.
    pub ends_at_change: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Visits {
    /// Each face that shows, highest first.
    Showing,
    /// Each member, highest first. The function takes no count.
    Members,
    /// The same, with how many members show its face.
    CountedMembers,
    /// Each of a rising or falling list of faces.
    Faces(Value),
}

/// What a roll has been asked so far.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Known {
    pub facts: SmallVec<[Fact; 3]>,
    /// The weight of the rolls that give these answers.
    pub weight: UBig,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub question: Rc<Question>,
    /// As the table of answers has it.
    pub answer: Value,
    /// The same, with tails of its own.
    pub value: Value,
}

/// What a state must settle before it can go on.
#[derive(Debug)]
pub enum Need {
    Answer(Unrolled, Rc<Question>),
    /// Two named rolls are asked about together, and must become one.
    Together(Unrolled, Unrolled),
}

impl Fold {
    pub fn is_upward(&self) -> bool {
        matches!(&self.visits, Visits::Faces(faces) if faces.items().is_sorted())
    }
}

impl Question {
    pub fn members(pool: &Unrolled) -> Question {
        Question {
            shape: pool.shape.clone(),
            ask: Ask::Members,
        }
    }
}

impl From<Unrolled> for Value {
    fn from(pool: Unrolled) -> Value {
        Value::Unrolled(Rc::new(pool))
    }
}

impl From<Unrolled> for Odds {
    fn from(pool: Unrolled) -> Odds {
        Odds::Sure(pool.into())
    }
}

impl Unrolled {
    pub fn new(sources: Vec<Source>, form: Form) -> Unrolled {
        let shape = Shape::of_faces(
            Stream::Sources(0..sources.len()),
            union_of(sources.iter().map(Source::faces)),
        );
        Unrolled {
            sources: sources.into(),
            shape,
            form,
            name: 0,
            known: None,
            surplus: Vec::new(),
        }
    }

    /// So many of each die. Their tails must be held by nothing else.
    pub fn dice(dice: impl IntoIterator<Item = (u64, Odds)>) -> Unrolled {
        let present = tally_dice(dice.into_iter().map(|(count, die)| (count, die.packed())));
        Unrolled::new(
            present
                .map(|(die, count)| Source::Dice { count, die })
                .collect(),
            Form::Pool,
        )
    }

    /// A number of dice that is a tail.
    pub fn endless(die: Odds, count: Value) -> Unrolled {
        Unrolled::dice([]).with_surplus(die, count)
    }

    pub fn with_surplus(mut self, die: Odds, count: Value) -> Unrolled {
        self.surplus.push((die.packed(), count));
        self
    }

    pub fn holds(&self) -> Holds {
        let holds =
            Holds::POOL | Holds::UNORDERED | Holds::of(self.surplus.iter().map(|(_, count)| count));
        if self.name == 0 {
            holds
        } else {
            holds | Holds::NAMED | self.answered_tails()
        }
    }

    /// A tail among the answers belongs to the play, just as one in a variable does.
    fn answered_tails(&self) -> Holds {
        let is_open = |fact: &Fact| fact.value.holds().any(Holds::OPEN);
        match self.facts().iter().any(is_open) {
            true => Holds::OPEN,
            false => Holds::default(),
        }
    }

    pub fn map_surplus(&self, mut change: impl FnMut(&Value) -> Value) -> Value {
        let surplus = self
            .surplus
            .iter()
            .map(|(die, count)| (die.clone(), change(count)))
            .collect_vec();
        Unrolled {
            surplus,
            ..self.clone()
        }
        .into()
    }

    pub fn renamed(&self, name: u64) -> Value {
        Unrolled {
            name,
            ..self.clone()
        }
        .into()
    }

    /// Whether it has answers to agree with, and no tail that would lose its link to them.
    pub fn can_be_released(&self) -> bool {
        self.known.is_some() && !(self.holds() | self.shape.keys.holds()).any(Holds::OPEN)
    }

    pub fn in_form(self, form: Form) -> Unrolled {
        Unrolled { form, ..self }
    }

    pub fn with_shape(&self, shape: Rc<Shape>) -> Unrolled {
        let Unrolled {
            sources,
            known,
            surplus,
            ..
        } = self;
        Unrolled {
            sources: sources.clone(),
            shape,
            known: known.clone(),
            surplus: surplus.clone(),
            ..*self
        }
    }

    pub fn facts(&self) -> &[Fact] {
        self.known.as_ref().map_or(&[], |known| &known.facts)
    }

    pub fn answer(&self, question: &Question) -> Option<&Value> {
        self.facts()
            .iter()
            .find(|fact| *fact.question == *question)
            .map(|fact| &fact.value)
    }

    /// The pool with more known of its roll, or its members if they now are.
    pub fn knowing(&self, known: &Rc<Known>) -> Value {
        let pool = Unrolled {
            known: Some(known.clone()),
            ..self.with_shape(self.shape.clone())
        };
        pool.resolved().unwrap_or_else(|| pool.into())
    }

    /// Its members, if they are known.
    pub fn resolved(&self) -> Option<Value> {
        let lists_it =
            |fact: &&Fact| fact.question.ask == Ask::Members && fact.question.shape == self.shape;
        let fact = self
            .facts()
            .iter()
            .find(lists_it)
            .filter(|_| self.surplus.is_empty())?;
        Some(self.dress(&fact.value))
    }

    /// Known members in this pool's form.
    pub fn dress(&self, members: &Value) -> Value {
        if self.form == Form::Pool {
            members.clone()
        } else {
            Value::list(members.items().iter().cloned())
        }
    }

    /// Its dice, if it is nothing more than independent dice.
    pub fn plain_dice(&self) -> Option<impl Iterator<Item = (u64, &Value)> + Clone> {
        let dice = self.sources.iter().filter_map(Source::dice);
        let whole = matches!(self.shape.stream(), Some(Stream::Sources(range)) if range.len() == self.sources.len());
        (whole
            && self.name == 0
            && self.known.is_none()
            && dice.clone().count() == self.sources.len())
        .then_some(dice)
    }

    /// The members that are certain and the dice that are not, if it is just some of each.
    pub fn split_certain(&self) -> Option<(Vec<Value>, Unrolled)> {
        let dice = self.plain_dice()?;
        if Holds::of(dice.clone().map(|(_, die)| die)).any(Holds::OPEN) {
            return None;
        }
        let (rolled, certain): (Vec<_>, Vec<_>) =
            dice.partition(|(_, die)| matches!(die, Value::Deferred(_)));
        if rolled.is_empty() || certain.is_empty() {
            return None;
        }
        let members = certain
            .into_iter()
            .filter(|(_, face)| !face.is_nothing())
            .flat_map(|(count, face)| std::iter::repeat_n(face.clone(), count as usize));
        let rolled = rolled
            .into_iter()
            .map(|(count, die)| (count, Odds::unpack(die)));
        Some((members.collect(), Unrolled::dice(rolled)))
    }

    /// The most members that it can have, less any surplus.
    pub fn most(&self) -> u64 {
        self.shape.size(&self.sources).0
    }

    pub fn possible_members(&self) -> &[Value] {
        self.shape.members().items()
    }

    pub fn has_surplus(&self) -> bool {
        !self.surplus.is_empty()
    }

    /// The number of its members less any surplus, if that is certain.
    pub fn least(&self) -> Option<u64> {
        let (most, exact) = self.shape.size(&self.sources);
        (exact && most < u64::MAX).then_some(most)
    }

    /// The number of its members, if that is certain.
    pub fn size(&self) -> Option<u64> {
        self.least().filter(|_| self.surplus.is_empty())
    }

    /// Whether it can be listed in so many rolls.
    pub fn has_at_most(&self, rolls: f64) -> bool {
        let of_sources = || {
            self.sources
                .iter()
                .map(|source| multisets(source.count(), source.faces().items().len()))
                .product::<f64>()
        };
        let (most, exact) = self.shape.size(&self.sources);
        self.surplus.is_empty()
            && (multisets(most, self.shape.variety() + usize::from(!exact)) <= rolls
                || of_sources() <= rolls)
    }
}

/// Each distinct packed die that can show something, with how many there are of it.
pub fn tally_dice(dice: impl Iterator<Item = (u64, Value)>) -> impl Iterator<Item = (Value, u64)> {
    let mut counts = IndexMap::<Value, u64, FxBuildHasher>::default();
    for (count, die) in dice {
        let sum = counts.entry(die).or_default();
        *sum = sum.saturating_add(count);
    }
    counts
        .into_iter()
        .filter(|(die, count)| *count > 0 && !die.is_nothing())
}

/// The ways to pick so many things of so many kinds, or any number past a million.
fn multisets(count: u64, kinds: usize) -> f64 {
    let others = kinds.saturating_sub(1) as u64;
    let (fewer, more) = (count.min(others), count.max(others) as f64);
    let mut ways = 1.0;
    for step in 1..=fewer {
        ways = ways * (more + step as f64) / step as f64;
        if ways > 1e6 {
            break;
        }
    }
    ways
}
