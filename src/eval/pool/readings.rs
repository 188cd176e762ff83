//! From questions about values to the sweep's readings of numbered faces.

use dashu_int::UBig;
use itertools::Itertools;

use super::folds::Folding;
use crate::{
    dist::pool::{self as sweep, Group, Reading},
    eval::value::{
        Ask, Emitter, Holds, Odds, Question, Shape, Source, Stream, Value, Visits, all_fields,
    },
    plan::FieldId,
};

/// How the numbers that some readings give become one answer.
pub(super) enum Decoder {
    Whole,
    /// A total that is a tail from this ceiling up.
    Capped(i64),
    /// A reading for the plain numbers, one for each field, and a count of each other value.
    Sum {
        fields: Vec<FieldId>,
        others: Vec<Value>,
    },
    /// Faces with their copies. Faces from `blurred` up may be in any order, so they become a tail.
    Members {
        blurred: Option<Value>,
    },
    /// A count of each of these members.
    Counts(Vec<Value>),
    Sizes,
    /// With its number among the folds.
    Fold(usize),
}

pub(super) struct Translation<'t> {
    pub sources: &'t [Source],
    pub faces: &'t [Value],
    pub groups: Vec<Group>,
    pub readings: Vec<Reading>,
    pub folds: Vec<Folding<'t>>,
    /// Some question has no answer for a roll that shows a tail.
    pub drops_tails: bool,
}

impl<'t> Translation<'t> {
    fn copies(&self, members: &[Value]) -> Vec<u64> {
        let mut copies = vec![0; self.faces.len()];
        members
            .iter()
            .filter_map(|member| self.faces.binary_search(member).ok())
            .for_each(|face| copies[face] += 1);
        copies
    }

    pub(super) fn group(&self, source: &Source) -> Group {
        match source {
            Source::Cards { count, deck } => Group::Cards {
                count: *count,
                copies: self.copies(deck.items()),
            },
            Source::Dice { count, die }
                if !matches!(die, Value::Deferred(_)) && !die.holds().any(Holds::OPEN) =>
            {
                Group::Fixed(
                    self.faces
                        .iter()
                        .map(|face| if face == die { *count } else { 0 })
                        .collect(),
                )
            }
            Source::Dice { count, die } => {
                let mut weights = vec![UBig::ZERO; self.faces.len()];
                for (value, weight) in Odds::unpack(die)
                    .iter()
                    .filter(|(value, _)| !(self.drops_tails && value.holds().any(Holds::OPEN)))
                {
                    self.faces
                        .binary_search(value)
                        .into_iter()
                        .for_each(|face| weights[face] += weight);
                }
                Group::Dice {
                    count: *count,
                    weights,
                }
            }
        }
    }

    fn stream(&mut self, stream: &Stream) -> sweep::Stream {
        let mut inner = |stream: &Stream| Box::new(self.stream(stream));
        match stream {
            Stream::Sources(range) => {
                let all = if range.len() == 1 {
                    sweep::Stream::Group(range.start)
                } else {
                    sweep::Stream::Union(range.clone().map(sweep::Stream::Group).collect())
                };
                if !self.faces.first().is_some_and(Value::is_nothing) {
                    return all;
                }
                sweep::Stream::Keep(
                    Box::new(all),
                    self.faces.iter().map(|face| !face.is_nothing()).collect(),
                )
            }
            Stream::Fixed(pool) => {
                self.groups.push(Group::Fixed(self.copies(pool.items())));
                sweep::Stream::Group(self.sources.len() + self.groups.len() - 1)
            }
            Stream::Union(parts) => {
                sweep::Stream::Union(parts.iter().map(|part| *inner(part)).collect())
            }
            Stream::Keep(stream, kept) => sweep::Stream::Keep(
                inner(stream),
                self.faces
                    .iter()
                    .map(|face| kept.items().binary_search(face).is_ok())
                    .collect(),
            ),
            Stream::Ranks(stream, ranks) => sweep::Stream::Ranks(inner(stream), *ranks),
            Stream::Unique(stream) => sweep::Stream::Unique(inner(stream)),
            Stream::Without(stream, other) => sweep::Stream::Without(inner(stream), inner(other)),
        }
    }

    /// The member that each face, size or pair of faces stands for.
    fn members(&self, shape: &Shape) -> Vec<Value> {
        let (keys, members) = (shape.keys.items(), shape.members().items());
        let places = self.faces.iter().map(|face| keys.binary_search(face).ok());
        let member =
            |place: Option<usize>| place.map_or(Value::Nothing, |place| members[place].clone());
        match shape.emitter {
            Emitter::Faces(_) => places.map(member).collect(),
            Emitter::Sets(_) => [Value::Nothing].iter().chain(members).cloned().collect(),
            Emitter::Pairs(..) => places
                .clone()
                .cartesian_product(places)
                .map(|(x, y)| member(x.zip(y).map(|(x, y)| x * keys.len() + y)))
                .collect(),
        }
    }

    fn total(&mut self, shape: &Shape, scores: impl Iterator<Item = i64>) {
        let reading = match &shape.emitter {
            Emitter::Faces(stream) => Reading::Total(self.stream(stream), scores.collect()),
            Emitter::Sets(stream) => Reading::SetScores(self.stream(stream), scores.collect()),
            Emitter::Pairs(first, second) => {
                Reading::Pairs(self.stream(first), self.stream(second), scores.collect())
            }
        };
        self.readings.push(reading);
    }

    /// Counts the members that are each of some values.
    fn count_each(
        &mut self,
        shape: &Shape,
        members: &[Value],
        wanted: impl Fn(&Value) -> bool,
    ) -> Vec<Value> {
        let counted = members
            .iter()
            .filter(|member| !member.is_nothing() && wanted(member))
            .unique()
            .cloned()
            .collect_vec();
        counted.iter().for_each(|value| {
            self.total(
                shape,
                members.iter().map(|member| i64::from(member == value)),
            )
        });
        counted
    }

    fn sum(&mut self, shape: &Shape, members: &[Value]) -> Decoder {
        let most = shape.size(self.sources).0.max(1);
        let small = |value: &Value| {
            value
                .small()
                .filter(|whole| whole.unsigned_abs().saturating_mul(most) < 1 << 61)
        };
        let is_symbols = |value: &Value| {
            !value.keys().is_empty() && value.items().iter().all(|item| small(item).is_some())
        };
        self.total(
            shape,
            members.iter().map(|member| small(member).unwrap_or(0)),
        );
        let fields = all_fields(members.iter().filter(|member| is_symbols(member)));
        for &field in &fields {
            self.total(
                shape,
                members.iter().map(|member| {
                    small(&member.field(field))
                        .filter(|_| is_symbols(member))
                        .unwrap_or(0)
                }),
            );
        }
        let others = self.count_each(shape, members, |member| {
            small(member).is_none() && !is_symbols(member)
        });
        if fields.is_empty() && others.is_empty() {
            Decoder::Whole
        } else {
            Decoder::Sum { fields, others }
        }
    }

    /// Where the tails among the faces begin, if they all run upwards without end.
    fn tails_from(&self) -> Option<Value> {
        let tails = self
            .faces
            .iter()
            .filter(|face| face.holds().any(Holds::OPEN));
        let starts: Option<Vec<&Value>> = tails
            .map(|tail| tail.low().filter(|_| tail.high().is_none()))
            .collect();
        starts?.into_iter().min().cloned()
    }

    pub(super) fn question(&mut self, question: &'t Question) -> Decoder {
        let shape = &*question.shape;
        let (mut ranks, mut matches) = (false, !matches!(shape.emitter, Emitter::Faces(_)));
        shape.streams().for_each(|stream| {
            stream.walk(&mut |part| {
                ranks |= matches!(part, Stream::Ranks(..));
                matches |= matches!(part, Stream::Unique(_) | Stream::Without(..));
            });
        });
        // Tails rank above all other faces, but not among themselves, and none equals another.
        let tails_from = self.tails_from();
        let ranked_tails = tails_from.clone().filter(|_| ranks);
        self.drops_tails |= matches
            || ranks && tails_from.is_none()
            || match &question.ask {
                Ask::Total | Ask::Some | Ask::Members => false,
                Ask::Fold(fold) => !follows_tail(shape, self.faces, &fold.visits),
                _ => true,
            };
        let members = match question.ask {
            Ask::Fold(_) | Ask::Margin => Vec::new(),
            _ => self.members(shape),
        };
        let Some(first) = shape.streams().next().map(|stream| self.stream(stream)) else {
            return Decoder::Whole;
        };
        let second = shape
            .streams()
            .nth(1)
            .filter(|_| members.is_empty())
            .map(|stream| self.stream(stream));
        let (reading, decoder) = match (&question.ask, &shape.emitter, &shape.images) {
            (Ask::Total, Emitter::Faces(_), None)
                if let Some((scores, ceiling)) = capped(&members, ranked_tails.as_ref()) =>
            {
                (
                    Reading::CappedTotal(first, scores, ceiling),
                    Decoder::Capped(ceiling),
                )
            }
            (Ask::Members, Emitter::Faces(_), None) => (
                Reading::Members(first),
                Decoder::Members {
                    blurred: ranked_tails,
                },
            ),
            (Ask::Members, Emitter::Sets(_), None) => {
                (Reading::Sets(first, u64::MAX), Decoder::Sizes)
            }
            (Ask::Total | Ask::Members, ..) => {
                self.drops_tails |= ranks && Holds::of(&members).any(Holds::OPEN);
                return if question.ask == Ask::Total {
                    self.sum(shape, &members)
                } else {
                    Decoder::Counts(self.count_each(shape, &members, |_| true))
                };
            }
            (Ask::LargestSets(count), ..) => (Reading::Sets(first, *count), Decoder::Sizes),
            (Ask::Straight, ..) => {
                let follows = |(below, face): (&Value, &Value)| {
                    below
                        .small()
                        .zip(face.small())
                        .is_some_and(|(a, b)| a.checked_add(1) == Some(b))
                };
                (
                    Reading::Straight(
                        first,
                        [&Value::Nothing]
                            .into_iter()
                            .chain(self.faces)
                            .tuple_windows()
                            .map(follows)
                            .collect(),
                    ),
                    Decoder::Whole,
                )
            }
            (Ask::Fold(fold), ..) => {
                let id = self.folds.len();
                self.folds.push(Folding::new(fold, shape, self.sources));
                let streams = [first.clone(), second.unwrap_or(first)];
                let (upward, gains) = (fold.is_upward(), fold.tally.is_some());
                (
                    Reading::Fold {
                        streams,
                        id,
                        upward,
                        gains,
                    },
                    Decoder::Fold(id),
                )
            }
            (Ask::Margin, ..) => {
                let scores = self.faces.iter().map(|face| {
                    shape
                        .keys
                        .items()
                        .binary_search(face)
                        .ok()
                        .and(face.small())
                        .unwrap_or(0)
                });
                let streams = [first, second.unwrap_or(sweep::Stream::Union(Vec::new()))];
                (Reading::Margin(streams, scores.collect()), Decoder::Whole)
            }
            (Ask::Some, ..) => {
                let scores = members.iter().map(|member| member.small().unwrap_or(0));
                (
                    Reading::CappedTotal(first, scores.collect(), 1),
                    Decoder::Whole,
                )
            }
        };
        self.readings.push(reading);
        decoder
    }
}

/// Whether the only tail among some faces is sure to come first, one die at a time. A step that its
/// bounds settle is then right for every roll that it stands for.
pub(super) fn follows_tail(shape: &Shape, faces: &[Value], visits: &Visits) -> bool {
    let mut matches = false;
    for stream in shape.streams() {
        stream.walk(&mut |part| matches |= matches!(part, Stream::Unique(_) | Stream::Without(..)));
    }
    let [others @ .., tail @ Value::Open(_)] = faces else {
        return false;
    };
    let is_below = |face: &Value| match face {
        Value::Whole(_) => tail.low().is_some_and(|low| face <= low),
        _ => face.is_nothing(),
    };
    *visits == Visits::Members && !matches && tail.high().is_none() && others.iter().all(is_below)
}

/// With no face below 0, a total that includes a tail is at least where the tails begin. So totals
/// below that are right however the tails rank.
fn capped(members: &[Value], tails_from: Option<&Value>) -> Option<(Vec<i64>, i64)> {
    let ceiling = tails_from?
        .small()
        .filter(|ceiling| (0..1 << 31).contains(ceiling))?;
    let score = |member: &Value| match member {
        Value::Nothing => Some(0),
        Value::Open(_) => Some(ceiling),
        _ => member
            .small()
            .filter(|score| *score >= 0)
            .map(|score| score.min(ceiling)),
    };
    Some((members.iter().map(score).collect::<Option<_>>()?, ceiling))
}
