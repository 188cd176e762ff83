//! The recipe of an unrolled pool.

use std::{ops::Range, rc::Rc};

use itertools::Itertools;

use super::{Value, distinct};
use crate::dist::pool::Ranks;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The die is packed. A die that shows [`Value::Nothing`] is not in the pool.
    Dice { count: u64, die: Value },
    /// The deck is a rolled pool.
    Cards { count: u64, deck: Value },
}

/// A collection of faces made from the sources, which a sweep can follow face by face.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    Sources(Range<usize>),
    /// A rolled pool.
    Fixed(Value),
    Union(Vec<Stream>),
    /// Only the faces in a rising list.
    Keep(Rc<Stream>, Value),
    Ranks(Rc<Stream>, Ranks),
    Unique(Rc<Stream>),
    Without(Rc<Stream>, Rc<Stream>),
}

/// What the members of a pool are made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Emitter {
    Faces(Stream),
    /// The sizes of the groups of equal faces.
    Sets(Stream),
    /// Highest against highest.
    Pairs(Stream, Stream),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub emitter: Emitter,
    /// A rising list of all the faces or sizes that may be emitted, and perhaps more.
    pub keys: Value,
    /// A list of the member that each key, or each pair of keys, stands for; `Nothing` for none.
    /// Without it, the keys are the members.
    pub images: Option<Value>,
}

/// The rising list of all the items of some rising lists.
pub fn union_of(lists: impl Iterator<Item = Value>) -> Value {
    match &lists.collect_vec()[..] {
        [list] => list.clone(),
        lists => Value::list(distinct(lists.iter().flat_map(Value::items))),
    }
}

/// The distinct members of a rolled pool, as a rising list.
pub fn faces_of(pool: &Value) -> Value {
    Value::list(pool.items().iter().rev().dedup().cloned())
}

impl Source {
    pub fn count(&self) -> u64 {
        let (Source::Dice { count, .. } | Source::Cards { count, .. }) = self;
        *count
    }

    pub fn dice(&self) -> Option<(u64, &Value)> {
        if let Source::Dice { count, die } = self {
            Some((*count, die))
        } else {
            None
        }
    }

    /// A rising list.
    pub fn faces(&self) -> Value {
        match self {
            Source::Dice {
                die: Value::Deferred(spread),
                ..
            } => spread.faces().clone(),
            Source::Dice { die, .. } => Value::list([die.clone()]),
            Source::Cards { deck, .. } => faces_of(deck),
        }
    }

    /// Whether a die may have been filtered out, as it may in any roll that is still unexplored.
    fn may_be_absent(&self) -> bool {
        match self {
            Source::Dice {
                die: Value::Deferred(spread),
                ..
            } => {
                spread
                    .faces()
                    .items()
                    .first()
                    .is_some_and(Value::is_nothing)
                    || !spread.is_complete()
            }
            Source::Dice { die, .. } => die.is_nothing(),
            Source::Cards { .. } => false,
        }
    }
}

impl Stream {
    /// The most faces that it can hold, and whether it always holds that many.
    pub fn size(&self, sources: &[Source]) -> (u64, bool) {
        let add = |a: (u64, bool), b: (u64, bool)| (a.0.saturating_add(b.0), a.1 && b.1);
        match self {
            Stream::Sources(range) => sources[range.clone()]
                .iter()
                .map(|source| (source.count(), !source.may_be_absent()))
                .fold((0, true), add),
            Stream::Fixed(pool) => (pool.items().len() as u64, true),
            Stream::Union(parts) => parts
                .iter()
                .map(|part| part.size(sources))
                .fold((0, true), add),
            Stream::Ranks(stream, ranks) => {
                let (most, exact) = stream.size(sources);
                let window = ranks.window(most);
                (window.end - window.start, exact)
            }
            Stream::Keep(stream, _) | Stream::Unique(stream) | Stream::Without(stream, _) => {
                (stream.size(sources).0, false)
            }
        }
    }

    /// The most members that can show one face.
    pub fn most_copies(&self, sources: &[Source]) -> u64 {
        match self {
            Stream::Unique(_) => 1,
            _ => self.size(sources).0,
        }
    }

    /// Whether some die may be a member of both.
    pub fn overlaps(&self, other: &Stream) -> bool {
        let mut shared = false;
        self.walk(&mut |mine| {
            other.walk(&mut |theirs| {
                if let (Stream::Sources(a), Stream::Sources(b)) = (mine, theirs) {
                    shared |= a.start < b.end && b.start < a.end;
                }
            });
        });
        shared
    }

    /// Visits this stream and all that it is made from.
    pub fn walk<'s>(&'s self, visit: &mut impl FnMut(&'s Stream)) {
        visit(self);
        match self {
            Stream::Sources(_) | Stream::Fixed(_) => {}
            Stream::Union(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Stream::Keep(stream, _) | Stream::Ranks(stream, _) | Stream::Unique(stream) => {
                stream.walk(visit)
            }
            Stream::Without(stream, other) => [stream, other]
                .into_iter()
                .for_each(|part| part.walk(visit)),
        }
    }

    /// The same stream once other sources are put before its own.
    pub fn shifted(&self, by: usize) -> Stream {
        let shift = |stream: &Stream| Rc::new(stream.shifted(by));
        match self {
            _ if by == 0 => self.clone(),
            Stream::Sources(range) => Stream::Sources(range.start + by..range.end + by),
            Stream::Fixed(_) => self.clone(),
            Stream::Union(parts) => {
                Stream::Union(parts.iter().map(|part| part.shifted(by)).collect())
            }
            Stream::Keep(stream, faces) => Stream::Keep(shift(stream), faces.clone()),
            Stream::Ranks(stream, ranks) => Stream::Ranks(shift(stream), *ranks),
            Stream::Unique(stream) => Stream::Unique(shift(stream)),
            Stream::Without(stream, other) => Stream::Without(shift(stream), shift(other)),
        }
    }
}

/// A recipe with more steps than this is listed instead of being extended.
const MOST_STEPS: usize = 48;

impl Shape {
    pub fn of_faces(stream: Stream, keys: Value) -> Rc<Shape> {
        Rc::new(Shape {
            emitter: Emitter::Faces(stream),
            keys,
            images: None,
        })
    }

    /// Its stream, if its members are that stream's faces.
    pub fn stream(&self) -> Option<&Stream> {
        match (&self.emitter, &self.images) {
            (Emitter::Faces(stream), None) => Some(stream),
            _ => None,
        }
    }

    /// The same, if it is short enough to build on.
    pub fn extensible(&self) -> Option<&Stream> {
        let mut steps = 0;
        self.stream()?.walk(&mut |_| steps += 1);
        self.stream().filter(|_| steps <= MOST_STEPS)
    }

    pub fn streams(&self) -> impl Iterator<Item = &Stream> {
        let (first, second) = match &self.emitter {
            Emitter::Faces(stream) | Emitter::Sets(stream) => (stream, None),
            Emitter::Pairs(first, second) => (first, Some(second)),
        };
        [first].into_iter().chain(second)
    }

    /// A list of what its members may be.
    pub fn members(&self) -> &Value {
        self.images.as_ref().unwrap_or(&self.keys)
    }

    /// At least the number of different members.
    pub fn variety(&self) -> usize {
        match &self.images {
            Some(images)
                if images
                    .items()
                    .iter()
                    .all(|image| matches!(image, Value::Truth(_) | Value::Nothing)) =>
            {
                2
            }
            Some(images) => images.items().iter().unique().count(),
            None => self.keys.items().len(),
        }
    }

    pub fn size(&self, sources: &[Source]) -> (u64, bool) {
        let (most, exact) = match &self.emitter {
            Emitter::Faces(stream) => stream.size(sources),
            Emitter::Sets(stream) => (stream.size(sources).0, false),
            Emitter::Pairs(first, second) => {
                let (a, b) = (first.size(sources), second.size(sources));
                (a.0.min(b.0), a.1 && b.1)
            }
        };
        (
            most,
            exact
                && !self
                    .images
                    .as_ref()
                    .is_some_and(|images| images.items().contains(&Value::Nothing)),
        )
    }

    pub fn shifted(self: &Rc<Shape>, by: usize) -> Rc<Shape> {
        let emitter = match &self.emitter {
            _ if by == 0 => return self.clone(),
            Emitter::Faces(stream) => Emitter::Faces(stream.shifted(by)),
            Emitter::Sets(stream) => Emitter::Sets(stream.shifted(by)),
            Emitter::Pairs(first, second) => Emitter::Pairs(first.shifted(by), second.shifted(by)),
        };
        Rc::new(Shape {
            emitter,
            keys: self.keys.clone(),
            images: self.images.clone(),
        })
    }
}
