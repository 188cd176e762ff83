//! Seeded questions that are small enough to enumerate.

use dashu_int::UBig;
use fastrand::Rng;
use itertools::Itertools;

use crate::dist::pool::{Group, Ranks, Reading, Stream};

pub struct Maker {
    pub random: Rng,
    pub faces: usize,
    pub groups: usize,
}

impl Maker {
    pub fn new(seed: u64, most_groups: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        Self {
            faces: random.usize(1..=5),
            groups: random.usize(1..=most_groups),
            random,
        }
    }

    pub fn each_face<T>(&mut self, mut make: impl FnMut(&mut Rng, usize) -> T) -> Vec<T> {
        (0..self.faces)
            .map(|face| make(&mut self.random, face))
            .collect()
    }

    pub fn dice(&mut self, most: u64) -> Group {
        let top = self.random.usize(..self.faces);
        let weights = match self.random.u8(..6) {
            0 | 1 => self.each_face(|_, _| UBig::ONE),
            2 => self.each_face(|_, face| UBig::from(2 * u8::from(face <= top))),
            3 => self.each_face(|_, face| UBig::from(face >= top)),
            4 => self.each_face(|random, _| UBig::from(random.u8(..4))),
            _ => self.each_face(|random, _| UBig::from(random.u128(..) >> random.u8(..128))),
        };
        Group::Dice {
            count: self.random.u64(..=most),
            weights,
        }
    }

    pub fn group(&mut self) -> Group {
        let most = [5, 3, 2][self.groups - 1];
        let copies = self.each_face(|random, _| random.u64(..3));
        match self.random.u8(..6) {
            0 => Group::Fixed(copies),
            1 => Group::Cards {
                count: self.random.u64(..=most).min(copies.iter().sum()),
                copies,
            },
            _ => self.dice(most),
        }
    }

    pub fn ranks(&mut self) -> Ranks {
        let kinds = [
            Ranks::Highest,
            Ranks::Lowest,
            Ranks::DropHighest,
            Ranks::DropLowest,
            Ranks::Middle,
        ];
        kinds[self.random.usize(..5)](self.random.u64(..5))
    }

    pub fn stream(&mut self, depth: u8) -> Stream {
        let inner = |maker: &mut Self| Box::new(maker.stream(depth - 1));
        match self.random.u8(..if depth == 0 { 3 } else { 10 }) {
            0 | 1 => Stream::Group(self.random.usize(..self.groups)),
            2 => Stream::Union((0..self.groups).map(Stream::Group).collect()),
            3 => Stream::Union((0..self.random.u8(..3)).map(|_| *inner(self)).collect()),
            4 => Stream::Keep(inner(self), self.each_face(|random, _| random.u8(..3) > 0)),
            5 => Stream::Unique(inner(self)),
            6 => Stream::Without(inner(self), inner(self)),
            _ => Stream::Ranks(inner(self), self.ranks()),
        }
    }

    pub fn scores(&mut self) -> Vec<i64> {
        match self.random.u8(..5) {
            0 => self.each_face(|_, face| face as i64 + 1),
            1 => self.each_face(|random, _| random.i64(0..2)),
            2 => self.each_face(|random, _| 3 * random.i64(-3..4)),
            3 => self.each_face(|random, _| 1_000_000_007 + random.i64(-3..4)),
            _ => self.each_face(|random, _| random.i64(-1..2) << random.u8(..40)),
        }
    }

    pub fn total(&mut self, stream: Stream) -> Reading {
        let scores = self.scores();
        match self.random.u8(..3) {
            0 => Reading::CappedTotal(
                stream,
                scores.into_iter().map(i64::abs).collect(),
                self.random.i64(-1..14),
            ),
            _ => Reading::Total(stream, scores),
        }
    }

    pub fn pairs(&mut self, first: Stream, second: Stream) -> Reading {
        let kind = self.random.u8(..8);
        let table = (0..self.faces as i64).cartesian_product(0..self.faces as i64);
        let scores = table.map(|(x, y)| match kind {
            0 => i64::from(x > y),
            1 => i64::from(x >= y),
            2 => (x - y).signum(),
            3 => i64::from(x > y + 1),
            4 => (x - y).max(0),
            5 => x.max(y) * 2,
            6 => (x - y).abs(),
            _ => self.random.i64(-2..3),
        });
        Reading::Pairs(first, second, scores.collect())
    }

    pub fn reading(&mut self, depth: u8) -> Reading {
        let (stream, other) = (self.stream(depth), self.stream(depth));
        match self.random.u8(..10) {
            0 => Reading::Members(stream),
            1 => Reading::Straight(stream, self.each_face(|random, _| random.u8(..5) > 0)),
            2 => Reading::Sets(stream, [0, 1, 2, u64::MAX][self.random.usize(..4)]),
            3 => Reading::SetScores(
                stream,
                (0..200)
                    .map(|size| self.random.i64(-2..3) * size.min(1))
                    .collect(),
            ),
            4 | 5 => self.pairs(stream, other),
            6 => Reading::Fold {
                streams: [
                    if self.random.bool() {
                        other
                    } else {
                        stream.clone()
                    },
                    stream,
                ],
                id: self.random.usize(..2),
                upward: self.random.bool(),
                gains: self.random.bool(),
            },
            7 => Reading::Margin(
                [stream, other],
                self.each_face(|_, face| 2 * face as i64 - 4),
            ),
            _ => self.total(stream),
        }
    }
}
