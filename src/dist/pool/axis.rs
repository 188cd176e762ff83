//! The choice of the one total that is kept as a polynomial, and not as a part of each state.

use std::cmp::Reverse;

use num_integer::Integer;

use super::{
    Reading,
    question::{Node, Question},
};

/// How much wider than their number the scores may spread before a polynomial is mostly gaps.
const MOST_SPREAD: u64 = 32;

/// The reading whose total is the exponent.
pub struct Axis {
    pub reader: usize,
    /// What one step of the exponent is worth.
    pub stride: i64,
    /// The exponent from which on a capped total is left out.
    pub limit: Option<i64>,
}

impl Axis {
    /// The total with the widest range, among those with scores that lie close enough together. Of
    /// equals, the one that a downward sweep settles first would be carried the furthest.
    pub fn choose(question: &Question) -> Option<Self> {
        let start = |axis: &Self| match &question.nodes[question.readers[axis.reader].inputs[0]] {
            Node::Window { kept, .. } => kept.start,
            _ => 0,
        };
        let candidates =
            (0..question.readers.len()).filter_map(|reader| Self::new(question, reader));
        let best = candidates.max_by_key(|(axis, range)| (*range, Reverse(start(axis))));
        best.map(|(axis, _)| axis)
    }

    /// An axis for this reading, with the range of its exponents.
    fn new(question: &Question, index: usize) -> Option<(Self, u64)> {
        let reader = &question.readers[index];
        let [(mut size, is_exact), (opposed, _)] =
            reader.inputs.map(|input| question.most_members(input));
        if let Reading::Margin(..) = reader.reading {
            size = size.saturating_add(opposed);
        }
        let (mut scores, ceiling) = match reader.reading {
            Reading::SetScores(_, scores) | Reading::Pairs(_, _, scores) => {
                ([scores, &[0][..]].concat(), None)
            }
            // What a fold will gain is not known, so it is taken to be like a total of the faces.
            Reading::Fold { gains: true, .. } => ((0..=question.faces as i64).collect(), None),
            Reading::Margin(_, scores) => (scores.clone(), None),
            _ => {
                let (scores, ceiling) = reader.face_scores()?;
                let faces = (0..question.faces).filter(|&face| question.can_show(face));
                let scores = faces
                    .map(|face| scores[face])
                    .chain((!is_exact).then_some(0));
                let below = scores.filter(|&score| score < ceiling);
                (below.collect(), (ceiling < i64::MAX).then_some(ceiling))
            }
        };
        scores.sort_unstable();
        scores.dedup();
        let common = scores
            .iter()
            .fold(0, |common: u64, score| common.gcd(&score.unsigned_abs()));
        let stride = i64::try_from(common.max(1)).ok()?;
        let ends = scores.first().zip(scores.last());
        let spread = ends.map_or(0, |(low, high)| high.abs_diff(*low)) / common.max(1);
        let limit = ceiling.map(|ceiling| Integer::div_ceil(&ceiling.max(0), &stride));
        let range = spread
            .saturating_mul(size)
            .min(limit.map_or(u64::MAX, i64::unsigned_abs));
        let axis = Self {
            reader: index,
            stride,
            limit,
        };
        (spread <= MOST_SPREAD * scores.len() as u64).then_some((axis, range))
    }

    pub fn capped_reader(&self) -> Option<usize> {
        self.limit.map(|_| self.reader)
    }

    /// Only a score at or above the ceiling can need rounding, and it rounds to the limit or more.
    pub fn exponent(&self, score: i64) -> i64 {
        match self.stride {
            1 => score,
            stride => Integer::div_ceil(&score, &stride),
        }
    }
}
