//! The joint distribution of several readings of dice pools, without listing their rolls.
//!
//! [`joint`] tidies the question (`question`, `pile`) and gives it to the first method that
//! fits: `totals` for totals and counts of whole groups, `sets` and `straights` for fair dice,
//! `threshold` for the total of the best or worst dice, and `sweep` for nearly everything else.
//! `listing` takes what is left.

mod axis;
mod horner;
mod lane;
mod layer;
mod listing;
mod machine;
mod moves;
mod pairs;
mod pile;
mod polynomial;
mod question;
mod reader;
mod schedule;
mod sets;
mod straights;
mod streams;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod threshold;
mod totals;

use std::ops::Range;

use dashu_int::UBig;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::{
    budget::{Budget, Exhausted},
    dist::cost::product_cost,
};
use axis::Axis;
use question::Question;
use schedule::Schedule;

/// One roll or draw. Faces are numbered from 0 in rising order, and all groups share them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Dice that are alike, with a weight for each face. A weight may be 0.
    Dice { count: u64, weights: Vec<UBig> },
    /// Cards drawn without replacement from a deck with so many copies of each face.
    Cards { count: u64, copies: Vec<u64> },
    /// Members that are already known: how many show each face.
    Fixed(Vec<u64>),
}

/// A choice of members by their rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ranks {
    Highest(u64),
    Lowest(u64),
    DropHighest(u64),
    DropLowest(u64),
    /// Drops as many from each end; an odd one over is dropped from the low end.
    Middle(u64),
}

impl Ranks {
    /// The positions kept out of `size`, counting from 0 at the highest.
    pub fn window(self, size: u64) -> Range<u64> {
        match self {
            Self::Highest(kept) => 0..kept.min(size),
            Self::Lowest(kept) => size.saturating_sub(kept)..size,
            Self::DropHighest(dropped) => dropped.min(size)..size,
            Self::DropLowest(dropped) => 0..size.saturating_sub(dropped),
            Self::Middle(kept) => {
                let start = size.saturating_sub(kept) / 2;
                start..start + kept.min(size)
            }
        }
    }

    /// The positions kept, in the order that a sweep meets them, if they need no size.
    fn without_size(self, upward: bool) -> Option<Range<u64>> {
        match (self, upward) {
            (Self::Highest(kept), false) | (Self::Lowest(kept), true) => Some(0..kept),
            (Self::DropHighest(dropped), false) | (Self::DropLowest(dropped), true) => {
                Some(dropped..u64::MAX)
            }
            _ => None,
        }
    }
}

/// A multiset derived from the groups. A group that appears in several places is the same roll.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    Group(usize),
    Union(Vec<Stream>),
    /// The members whose face is marked.
    Keep(Box<Stream>, Vec<bool>),
    Ranks(Box<Stream>, Ranks),
    /// One of each face that shows.
    Unique(Box<Stream>),
    /// The first, less one member for each equal member of the second.
    Without(Box<Stream>, Box<Stream>),
}

/// Something asked of a stream. Its result is one number, unless it says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// The sum of a score for each face. Counts and sizes are totals too.
    Total(Stream, Vec<i64>),
    /// The total of the first stream, less that of the second.
    Margin([Stream; 2], Vec<i64>),
    /// The lesser of a total and a ceiling. No score is negative.
    CappedTotal(Stream, Vec<i64>, i64),
    /// A list: face, copies, face, copies and so on, for the faces that show, highest first.
    Members(Stream),
    /// The longest run. Face `f` is marked if it is one more than face `f - 1`.
    Straight(Stream, Vec<bool>),
    /// A list: the sizes of so many of the largest groups of equal faces, largest first.
    Sets(Stream, u64),
    /// The sum, over the groups of equal faces, of a score for each size. Size 0 scores 0.
    SetScores(Stream, Vec<i64>),
    /// Highest against highest until one runs out: the sum of `scores[x * faces + y]`.
    Pairs(Stream, Stream, Vec<i64>),
    /// Two numbers: the total of what its steps gain, and a state that starts as 0. It takes a
    /// [`Step`] for each face that shows in either stream, and may take one for any other face.
    Fold {
        streams: [Stream; 2],
        id: usize,
        upward: bool,
        /// Its steps may gain something, which is never far from 0.
        gains: bool,
    },
}

/// Gives a fold's gain and next state from its id, its state, a face and its copies in each stream,
/// or `None` to abandon the work. It is asked only about steps that can happen, and may be asked again.
/// A state below 0 is final: no later face would change it or gain anything.
pub type Step<'a> = &'a mut dyn FnMut(usize, i64, usize, [u64; 2]) -> Option<[i64; 2]>;

/// The readings' results, in order. A list is preceded by how many numbers it holds.
pub type Answers = SmallVec<[i64; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Joint {
    /// Distinct answers with weights above zero. The weights are not reduced: they add up to the
    /// product, over all the groups, of (sum of weights)^count, or of the ways to draw the cards.
    pub outcomes: Vec<(Answers, UBig)>,
    /// How it was worked out, in plain words.
    pub method: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Exhausted(Exhausted),
    /// A [`Step`] gave `None`.
    Abandoned,
}

impl From<Exhausted> for Failure {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

type Outcomes = Vec<(Answers, UBig)>;
type OrderedMap<Key, Value> = indexmap::IndexMap<Key, Value, FxBuildHasher>;

/// The joint distribution of the readings.
///
/// Totals must lie within ±2^62, and no draw may take more cards than its deck holds.
pub fn joint(
    faces: usize,
    groups: &[Group],
    readings: &[Reading],
    step: Step,
    budget: &Budget,
) -> Result<Joint, Failure> {
    let question = Question::new(faces, groups, readings, budget)?;
    let (mut outcomes, method, unfinished) = solve(&question, step, budget)?;
    if question.scale != UBig::ONE {
        for (_, weight) in &mut outcomes {
            budget.spend(product_cost(weight, &question.scale))?;
            *weight *= &question.scale;
        }
    }
    if let Some(index) = unfinished
        && let Reading::CappedTotal(_, _, ceiling) = readings[index]
    {
        // The ceiling gets whatever weight the other readings' outcomes have not yet been given.
        let others = [&readings[..index], &readings[index + 1..]].concat();
        let whole = joint(faces, groups, &others, step, budget)?.outcomes;
        let mut missing: OrderedMap<Answers, UBig> = whole.into_iter().collect();
        for (answers, weight) in &outcomes {
            let mut rest = answers.clone();
            rest.remove(reader::offset(&question.readers[..index], answers));
            missing[&rest] -= weight;
        }
        for (mut answers, weight) in missing.into_iter().filter(|(_, weight)| !weight.is_zero()) {
            let offset = reader::offset(&question.readers[..index], &answers);
            answers.insert(offset, ceiling);
            outcomes.push((answers, weight));
        }
    }
    Ok(Joint { outcomes, method })
}

/// The outcomes, the method, and the capped total, if any, whose ceiling has been left out.
fn solve(
    question: &Question,
    step: Step,
    budget: &Budget,
) -> Result<(Outcomes, &'static str, Option<usize>), Failure> {
    if question.scale.is_zero() {
        return Ok((Vec::new(), "no roll is possible", None));
    }
    if !listing::gives_distinct_outcomes(question) {
        if let Some(outcomes) = totals::solve(question, budget)? {
            return Ok((outcomes, "adds up the dice's scores by convolution", None));
        }
        if let Some(outcomes) = sets::solve(question, budget)? {
            return Ok((
                outcomes,
                "counts the ways to split the dice into sets",
                None,
            ));
        }
        if let Some(outcomes) = straights::solve(question, budget)? {
            return Ok((
                outcomes,
                "counts the ways to leave gaps among the faces",
                None,
            ));
        }
        let axis = Axis::choose(question);
        let unfinished = axis.as_ref().and_then(Axis::capped_reader);
        if let Some(axis) = &axis
            && let Some(outcomes) = threshold::solve(question, axis, budget)?
        {
            return Ok((outcomes, "splits on the last die kept", unfinished));
        }
        if let Some(schedule) = Schedule::choose(question) {
            let method = schedule.method();
            let outcomes = sweep::solve(question, schedule, axis, step, budget)?;
            return Ok((outcomes, method, unfinished));
        }
    }
    let outcomes = listing::solve(question, step, budget)?;
    Ok((outcomes, "lists the rolls, ignoring their order", None))
}
