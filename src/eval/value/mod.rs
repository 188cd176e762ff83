//! The values of one play. A value can hold a whole distribution or an unrolled pool, which hold
//! values in turn, so all are defined here.

mod node;
mod odds;
mod open;
mod order;
mod shape;
mod small;
mod unrolled;

use std::rc::Rc;

use dashu_base::BitTest;
use dashu_int::IBig;
use itertools::Itertools;
use smallvec::SmallVec;

use crate::{
    number::{self, Number, Rational},
    plan::{FieldId, Fields, FunctionId},
};
pub use node::{Holds, Node, hash_of};
pub use odds::{Odds, Operands, Outcome, Spread, mass, sort_outcomes};
pub use open::{Open, Term, add_terms, covariance};
pub use order::{all_fields, distinct, sort_falling};
pub use shape::{Emitter, Shape, Source, Stream, faces_of, union_of};
pub use small::Small;
pub use unrolled::{Ask, Fact, Fold, Form, Known, Need, Question, Unrolled, Visits, tally_dice};

/// The most items that a list, pool, die or label may hold, those of nested lists included.
pub const MOST_ITEMS: usize = 10_000_000;
/// How deeply lists, records and function values may nest.
pub const MOST_NESTING: usize = 1_000;
/// The most bits in a number, or in the total of a distribution's weights.
pub const MOST_BITS: usize = 1 << 21;

pub type Values = SmallVec<[Value; 4]>;

/// Equality here is sameness, for merging states; `==` in a script is [`Context::equal`].
///
/// [`Context::equal`]: super::context::Context::equal
#[derive(Clone, Debug, Default)]
// Two whole words are copied far more quickly than a byte and the odd pieces after it.
#[repr(u64)]
pub enum Value {
    /// An empty slot, or a die that was filtered out of its pool.
    #[default]
    Nothing,
    Truth(bool),
    Whole(i64),
    /// An exact number that is not a `Whole`.
    Fraction(Rc<Rational>),
    Approximate(f64),
    Label(Rc<Label>),
    /// Its keys are its fields, rising. It has at least one, and none is 0.
    Record(Rc<Node>),
    List(Rc<Node>),
    /// A pool whose members are known, highest first.
    Pool(Rc<Node>),
    /// Its one key is the function, and its items are the captures.
    Function(Rc<Node>),
    /// The tail of an unbounded result, standing for all its outcomes at once.
    Open(Rc<Open>),
    /// A pool whose members have not been listed.
    Unrolled(Rc<Unrolled>),
    /// A roll kept whole in a slot that is read only once, and so needs no state.
    Deferred(Rc<Spread>),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    /// Its place among the labels that the script spells, which orders outcomes.
    pub rank: usize,
    pub text: String,
    hash: u64,
}

impl Label {
    pub fn new(text: String, rank: usize) -> Label {
        Label {
            rank,
            hash: hash_of(&text),
            text,
        }
    }
}

impl Value {
    pub const ZERO: Value = Value::Whole(0);

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(Node::new(SmallVec::new(), items.into_iter().collect()))
    }

    pub fn pool(members: impl IntoIterator<Item = Value>) -> Value {
        let mut members: Values = members.into_iter().collect();
        sort_falling(&mut members);
        Value::Pool(Node::new(SmallVec::new(), members))
    }

    /// The fields must come in rising order.
    pub fn record(fields: impl IntoIterator<Item = (FieldId, Value)>) -> Value {
        let (keys, items): (SmallVec<_>, Values) = fields
            .into_iter()
            .filter(|(_, value)| !value.is_zero())
            .unzip();
        if items.is_empty() {
            Value::ZERO
        } else {
            Value::Record(Node::new(keys, items))
        }
    }

    pub fn function(function: FunctionId, captures: Values) -> Value {
        Value::Function(Node::new(smallvec::smallvec![function as u32], captures))
    }

    pub fn exact(number: Rational) -> Value {
        match i64::try_from(number.numer()) {
            Ok(whole) if number.denom().is_one() => Value::Whole(whole),
            _ => Value::Fraction(Rc::new(number)),
        }
    }

    pub fn integer(number: impl Into<IBig>) -> Value {
        Value::exact(Rational::from_integer(number.into()))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Value::Whole(0))
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Value::Nothing)
    }

    /// Whether it is a known number, or a truth, which counts as one.
    pub fn is_number(&self) -> bool {
        matches!(
            self,
            Value::Truth(_) | Value::Whole(_) | Value::Fraction(_) | Value::Approximate(_)
        )
    }

    /// Whether adding 0 leaves it as it is. That makes a number of a truth, and fails on a label.
    pub fn is_amount(&self) -> bool {
        match self {
            Value::Truth(_) | Value::Label(_) | Value::List(_) | Value::Function(_) => false,
            Value::Record(record) => record.items.iter().all(|field| {
                matches!(field, Value::Label(_) | Value::List(_)) || field.is_amount()
            }),
            _ => true,
        }
    }

    #[inline]
    pub fn small(&self) -> Option<i64> {
        match self {
            Value::Whole(whole) => Some(*whole),
            Value::Truth(truth) => Some(i64::from(*truth)),
            _ => None,
        }
    }

    pub fn rational(&self) -> Option<Rational> {
        match self {
            Value::Fraction(fraction) => Some(Rational::clone(fraction)),
            _ => self
                .small()
                .map(|whole| Rational::from_integer(whole.into())),
        }
    }

    pub fn float(&self) -> Option<f64> {
        match self {
            Value::Approximate(float) => Some(*float),
            Value::Fraction(fraction) => Some(number::to_f64(fraction)),
            _ => self.small().map(|whole| whole as f64),
        }
    }

    pub fn number(&self) -> Option<Number> {
        match self {
            Value::Approximate(float) => Some(Number::Approximate(*float)),
            _ => self.rational().map(Number::Exact),
        }
    }

    pub fn node(&self) -> Option<&Rc<Node>> {
        match self {
            Value::Record(node) | Value::List(node) | Value::Pool(node) | Value::Function(node) => {
                Some(node)
            }
            _ => None,
        }
    }

    /// How many items it counts as. Eight bytes of a label or of a large number make one.
    #[inline]
    fn size(&self) -> u32 {
        let words = |whole: &IBig| whole.bit_len() / 64;
        match self {
            Value::Label(label) => 1 + (label.text.len() / 8) as u32,
            Value::Fraction(fraction) => {
                1 + (words(fraction.numer()) + words(fraction.denom())) as u32
            }
            _ => self.node().map_or(1, |node| node.size),
        }
    }

    /// The parts of a compound value; none for any other.
    pub fn items(&self) -> &[Value] {
        self.node().map_or(&[], |node| &node.items)
    }

    /// A record's fields; none for any other value.
    pub fn keys(&self) -> &[FieldId] {
        match self {
            Value::Record(node) => &node.keys,
            _ => &[],
        }
    }

    /// A field of a record: 0 if it has none such.
    pub fn field(&self, field: FieldId) -> Value {
        let place = self.keys().iter().position(|&key| key == field);
        place.map_or(Value::ZERO, |place| self.items()[place].clone())
    }

    /// A record, or 0, with one field replaced.
    pub fn with_field(&self, field: FieldId, new: Value) -> Value {
        let fields = self
            .keys()
            .iter()
            .copied()
            .zip(self.items().iter().cloned());
        let others = fields.filter(|&(key, _)| key != field);
        Value::record(others.merge_by([(field, new)], |a, b| a.0 < b.0))
    }

    /// A list with the item at one of its places replaced.
    pub fn with_item(&self, place: usize, new: Value) -> Value {
        let (before, from) = self.items().split_at(place);
        Value::list(
            before
                .iter()
                .cloned()
                .chain([new])
                .chain(from[1..].iter().cloned()),
        )
    }

    /// A record without its other fields; any other value as it is.
    #[inline]
    pub fn with_only(&self, wanted: Fields) -> Value {
        match self {
            Value::Record(record) if !record.keys.iter().all(|&field| wanted.has(field)) => {
                let kept = record.fields().filter(|&(field, _)| wanted.has(field));
                Value::record(kept.map(|(field, part)| (field, part.clone())))
            }
            _ => self.clone(),
        }
    }

    #[inline]
    pub fn holds(&self) -> Holds {
        match self {
            Value::Record(node) | Value::List(node) => node.holds,
            Value::Pool(node) => node.holds | Holds::POOL,
            Value::Function(node) => node.holds | Holds::UNORDERED,
            Value::Open(_) => Holds::OPEN,
            Value::Unrolled(pool) => pool.holds(),
            Value::Deferred(spread) => spread.holds | Holds::UNORDERED,
            _ => Holds::default(),
        }
    }

    /// The same kind of compound value with other parts.
    pub fn with_items(&self, items: Values) -> Value {
        match self {
            Value::Record(node) => Value::record(node.keys.iter().copied().zip(items)),
            Value::List(_) => Value::list(items),
            Value::Pool(_) => Value::pool(items),
            Value::Function(node) => Value::Function(Node::new(node.keys.clone(), items)),
            _ => self.clone(),
        }
    }

    /// Replaces each innermost part that has one of these flags.
    pub fn replace(&self, flags: Holds, change: &mut dyn FnMut(&Value) -> Value) -> Value {
        match self.node() {
            _ if !self.holds().any(flags) => self.clone(),
            Some(node) => self.with_items(
                node.items
                    .iter()
                    .map(|item| item.replace(flags, change))
                    .collect(),
            ),
            None => change(self),
        }
    }

    /// Visits each innermost part that has one of these flags.
    pub fn visit(&self, flags: Holds, visitor: &mut dyn FnMut(&Value)) {
        match self.node() {
            _ if !self.holds().any(flags) => {}
            Some(node) => node
                .items
                .iter()
                .for_each(|item| item.visit(flags, visitor)),
            None => visitor(self),
        }
    }
}
