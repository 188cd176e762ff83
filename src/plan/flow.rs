//! What the compiler has worked out about where values go, so that the evaluator can forget early.

use super::{Expression, FieldId, Slot};

/// All that an expression's result depends on.
#[derive(Clone, Debug)]
pub struct Memo {
    pub slots: Vec<Slot>,
    /// Simple parts of it, through which alone it sees some other slots.
    pub parts: Vec<Expression>,
}

/// A set of record fields. Fields far apart may share a bit, so it can hold more than was put in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fields(pub u64);

impl Fields {
    pub const ALL: Fields = Fields(u64::MAX);

    pub fn only(field: FieldId) -> Fields {
        Fields(1 << (field % u64::BITS))
    }

    pub fn has(self, field: FieldId) -> bool {
        self.0 & Fields::only(field).0 != 0
    }
}

/// How a value will be used once it has a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    pub reads: Reads,
    /// Some read may look at a pool's dice, and not just at its total.
    pub as_pool: bool,
    /// The fields that are read, if it is a record.
    pub fields: Fields,
}

/// The most times that one play reads a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reads {
    #[default]
    Never,
    /// It can be rolled where it is read, and needs no state.
    Once,
    Often,
}

/// A part of a fold's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    Whole,
    /// Counted from 0.
    Item(usize),
    Field(FieldId),
}

/// The flow of values through one statement.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// The slots that nothing reads after it.
    pub dead: Vec<Slot>,
    /// It drops or overwrites a value, so states may become equal.
    pub forgets: bool,
    /// For the slot that a `Set` or a `For` fills.
    pub demand: Demand,
    /// The slots that a loop or scope changes and that are read after it.
    pub results: Vec<Slot>,
    /// The slots that a loop changes and reads in a later round, less its tallies.
    pub carried: Vec<Slot>,
    /// The slots that a loop only adds to or subtracts from.
    pub tallies: Vec<Slot>,
    /// Each tally is read at most once after the loop.
    pub defers_tally: bool,
    /// A tally that may come to a `For` as a whole roll, although its rounds need it rolled.
    pub unrolled_tally: Option<Slot>,
    /// The slots that a loop reads and does not change.
    pub inputs: Vec<Slot>,
    /// The slots that only a `For`'s list reads.
    pub spent: Vec<Slot>,
    pub shifts: Option<Box<Shifts>>,
}

impl Flow {
    /// Whether a loop does nothing but add to tallies, some of which are read after it.
    pub fn only_adds(&self) -> bool {
        let is_tally = |slot| self.tallies.contains(slot);
        self.carried.is_empty() && self.results.iter().all(is_tally) && !self.results.is_empty()
    }
}

/// For a loop whose body does the same from many states, but for a shift in some slots.
#[derive(Clone, Debug)]
pub struct Shifts {
    pub slots: Vec<Slot>,
    /// All of the state that the body sees.
    pub key: Memo,
}
