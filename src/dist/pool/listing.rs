//! Lists every hand of every pile, ignoring order, and reads each combination directly.
//!
//! This is the quickest way when the hands themselves are asked for, and the last resort for
//! what no sweep can do. n dice with f faces make C(n + f - 1, n) hands.

use std::{iter, mem, ops::Range};

use dashu_int::UBig;
use itertools::{EitherOrBoth, Itertools};

use super::{
    Answers, Failure, OrderedMap, Outcomes, Reading, Step,
    lane::Lane,
    pile::{Pile, saturating_sum},
    question::{Node, Question},
    reader::Memory,
};
use crate::{
    budget::{Budget, Exhausted},
    dist::cost::product_cost,
};

/// The faces that show and their copies, highest first.
type Hand = smallvec::SmallVec<[(usize, u64); 4]>;

/// Whether every combination of hands is an outcome of its own, so that nothing beats listing.
pub fn gives_distinct_outcomes(question: &Question) -> bool {
    let is_random = |&index: &usize| {
        let pile = &question.piles[index];
        pile.hands(pile.count) > 1.0
    };
    let is_listed = |index: usize| {
        question.readers.iter().any(|reader| {
            match (reader.reading, &question.nodes[reader.inputs[0]]) {
                (Reading::Members(_), Node::Source(piles)) => {
                    piles.iter().copied().filter(is_random).eq([index])
                }
                _ => false,
            }
        })
    };
    (0..question.piles.len()).filter(is_random).all(is_listed)
}

pub fn solve(question: &Question, step: Step, budget: &Budget) -> Result<Outcomes, Failure> {
    let counts = question.piles.iter().map(|pile| pile.hands(pile.count));
    let (combinations, held) = (counts.clone().product::<f64>(), counts.sum::<f64>());
    let words = question.width(budget)? as f64;
    budget.afford(combinations * (400.0 + words), held * (200.0 + 8.0 * words))?;
    let piles: Vec<_> = question
        .piles
        .iter()
        .map(|pile| hands(pile, budget))
        .try_collect()?;

    let are_distinct = gives_distinct_outcomes(question);
    let (mut distinct, mut merged) = (Vec::new(), OrderedMap::<Answers, UBig>::default());
    let mut chosen = vec![0; piles.len()];
    let (mut streams, mut memory) = (Vec::new(), Memory::new());
    loop {
        streams.clear();
        for node in &question.nodes {
            let stream = evaluate(node, &streams, |pile| &piles[pile][chosen[pile]].0);
            budget.spend(50 + 20 * stream.len() as u64)?;
            streams.push(stream);
        }
        let mut answers = Answers::new();
        for reader in &question.readers {
            memory.clear();
            memory.extend(reader.start());
            let mut faces = side_by_side(&streams[reader.inputs[0]], &streams[reader.inputs[1]]);
            let feed = |(face, copies)| reader.feed(&mut memory, face, copies, step);
            match reader.reads(false) {
                true => faces.try_for_each(feed)?,
                false => faces.collect_vec().into_iter().rev().try_for_each(feed)?,
            }
            reader.answer(&memory, &mut answers);
        }
        let weight: UBig = piles
            .iter()
            .zip(&chosen)
            .map(|(hands, &hand)| &hands[hand].1)
            .product();
        budget.spend(product_cost(&weight, &weight))?;
        if are_distinct {
            distinct.push((answers, weight));
        } else {
            *merged.entry(answers).or_default() += weight;
        }

        let Some(pile) = (0..piles.len()).find(|&pile| chosen[pile] + 1 < piles[pile].len()) else {
            distinct.extend(merged);
            return Ok(distinct);
        };
        chosen[pile] += 1;
        chosen[..pile].fill(0);
    }
}

/// Every hand of a pile, with its weight.
fn hands(pile: &Pile, budget: &Budget) -> Result<Vec<(Hand, UBig)>, Exhausted> {
    if pile.count == 0 {
        return Ok(vec![(Hand::new(), UBig::ONE)]);
    }
    let mut lane = Lane::new(0, pile, false);
    let (mut whole, mut next) = (Vec::new(), Vec::new());
    let mut partial = vec![(Hand::new(), UBig::ONE, pile.count)];
    for face in pile.faces().rev() {
        lane.move_to(pile.weights.len() - 1 - face);
        for (hand, weight, left) in partial.drain(..) {
            let draws = lane.draws(left);
            let count =
                usize::try_from(draws.end() - draws.start() + 1).map_err(|_| Exhausted::Memory)?;
            let ways = lane.ways(left, count, budget)?;
            for ((drawn, ways), mut hand) in draws.zip(ways).zip(iter::repeat_n(hand, count)) {
                budget.spend(100 + product_cost(&weight, ways))?;
                if drawn > 0 {
                    hand.push((face, drawn));
                }
                match left - drawn {
                    0 => whole.push((hand, &weight * ways)),
                    left => next.push((hand, &weight * ways, left)),
                }
            }
        }
        mem::swap(&mut partial, &mut next);
    }
    Ok(whole)
}

fn evaluate<'a>(node: &Node, streams: &[Hand], hand: impl Fn(usize) -> &'a Hand) -> Hand {
    let ranked = |input: usize, kept: Range<u64>| {
        let mut met = 0_u64;
        showing(streams[input].iter().map(|&(face, copies)| {
            met += copies;
            (
                face,
                met.min(kept.end)
                    .saturating_sub((met - copies).max(kept.start)),
            )
        }))
    };
    match *node {
        Node::Source(ref piles) => union(piles.iter().map(|&pile| hand(pile))),
        Node::Union(ref inputs) => union(inputs.iter().map(|&input| &streams[input])),
        Node::Keep(input, marked) => streams[input]
            .iter()
            .copied()
            .filter(|&(face, _)| marked[face])
            .collect(),
        Node::Window {
            input, ref kept, ..
        } => ranked(input, kept.clone()),
        Node::Ranks(input, ranks) => {
            let size = saturating_sum(streams[input].iter().map(|&(_, copies)| copies));
            ranked(input, ranks.window(size))
        }
        Node::Unique(input) => streams[input].iter().map(|&(face, _)| (face, 1)).collect(),
        Node::Without(from, less) => {
            let both = side_by_side(&streams[from], &streams[less]);
            showing(both.map(|(face, [from, less])| (face, from.saturating_sub(less))))
        }
    }
}

fn showing(faces: impl Iterator<Item = (usize, u64)>) -> Hand {
    faces.filter(|&(_, copies)| copies > 0).collect()
}

fn union<'a>(mut hands: impl Iterator<Item = &'a Hand>) -> Hand {
    let first = hands
        .next()
        .map_or_else(Hand::new, |hand| Hand::from_slice(hand));
    hands.fold(first, |all, hand| {
        side_by_side(&all, hand)
            .map(|(face, [first, second])| (face, first + second))
            .collect()
    })
}

/// The faces that either hand shows, highest first, with the copies in each.
fn side_by_side(first: &Hand, second: &Hand) -> impl Iterator<Item = (usize, [u64; 2])> {
    let merged = first
        .iter()
        .merge_join_by(second, |first, second| second.0.cmp(&first.0));
    merged.map(|either| match either {
        EitherOrBoth::Both(&(face, first), &(_, second)) => (face, [first, second]),
        EitherOrBoth::Left(&(face, first)) => (face, [first, 0]),
        EitherOrBoth::Right(&(face, second)) => (face, [0, second]),
    })
}
