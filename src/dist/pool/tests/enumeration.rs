//! What each group rolls and each reading means, worked out one member at a time.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use itertools::Itertools;

use crate::dist::pool::{Group, Ranks, Reading, Stream};

pub type Distribution = BTreeMap<Vec<i64>, UBig>;
pub type Steps = BTreeSet<(usize, i64, usize, [u64; 2])>;

/// The gain and the next state. Only fold 1 gains anything.
pub fn fold_step(id: usize, state: i64, face: usize, copies: [u64; 2]) -> [i64; 2] {
    let next = (state * 3 + (id + face) as i64 * (copies[0] + 2 * copies[1]) as i64 + 1) % 7;
    match copies {
        [0, 0] => [0, state],
        _ => [id as i64 * (next - 2), next],
    }
}

/// Each roll of a group as its faces, highest first, with its weight.
pub fn rolls(group: &Group) -> BTreeMap<Vec<usize>, UBig> {
    let spread = |copies: &[u64]| -> Vec<usize> {
        let faces = copies.iter().enumerate();
        faces
            .flat_map(|(face, &copies)| vec![face; copies as usize])
            .collect()
    };
    let ordered: Vec<(Vec<usize>, UBig)> = match group {
        Group::Dice { count, weights } => (0..*count)
            .map(|_| 0..weights.len())
            .multi_cartesian_product()
            .map(|roll| {
                (
                    roll.clone(),
                    roll.iter().map(|&face| &weights[face]).product(),
                )
            })
            .collect(),
        Group::Cards { count, copies } => {
            let hands = spread(copies).into_iter().combinations(*count as usize);
            hands.map(|hand| (hand, UBig::ONE)).collect()
        }
        Group::Fixed(copies) => vec![(spread(copies), UBig::ONE)],
    };
    let mut rolls = BTreeMap::new();
    for (roll, weight) in ordered.into_iter().filter(|(_, weight)| !weight.is_zero()) {
        *rolls
            .entry(roll.into_iter().sorted().rev().collect())
            .or_default() += weight;
    }
    rolls
}

fn members(stream: &Stream, roll: &[&Vec<usize>]) -> Vec<usize> {
    match stream {
        Stream::Group(group) => roll[*group].clone(),
        Stream::Union(parts) => parts
            .iter()
            .flat_map(|part| members(part, roll))
            .sorted()
            .rev()
            .collect(),
        Stream::Keep(input, marked) => members(input, roll)
            .into_iter()
            .filter(|&face| marked[face])
            .collect(),
        Stream::Unique(input) => members(input, roll).into_iter().dedup().collect(),
        Stream::Without(from, less) => {
            let mut kept = members(from, roll);
            for face in members(less, roll) {
                if let Some(place) = kept.iter().position(|&other| other == face) {
                    kept.remove(place);
                }
            }
            kept
        }
        Stream::Ranks(input, ranks) => {
            let mut kept = members(input, roll);
            let (size, mut from_low_end) = (kept.len() as u64, true);
            let wanted = match *ranks {
                Ranks::Highest(count) | Ranks::Lowest(count) | Ranks::Middle(count) => count,
                Ranks::DropHighest(count) | Ranks::DropLowest(count) => size.saturating_sub(count),
            };
            while kept.len() as u64 > wanted {
                match (ranks, from_low_end) {
                    (Ranks::Highest(_) | Ranks::DropLowest(_), _) | (Ranks::Middle(_), true) => {
                        kept.remove(kept.len() - 1)
                    }
                    _ => kept.remove(0),
                };
                from_low_end = !from_low_end;
            }
            kept
        }
    }
}

pub fn read(reading: &Reading, faces: usize, roll: &[&Vec<usize>], steps: &mut Steps) -> Vec<i64> {
    let sets = |stream| members(stream, roll).into_iter().dedup_with_count();
    let total = |stream, scores: &[i64]| {
        members(stream, roll)
            .iter()
            .map(|&face| scores[face])
            .sum::<i64>()
    };
    let list = |numbers: Vec<i64>| [vec![numbers.len() as i64], numbers].concat();
    match reading {
        Reading::Total(stream, scores) => vec![total(stream, scores)],
        Reading::Margin([added, taken], scores) => {
            vec![total(added, scores) - total(taken, scores)]
        }
        Reading::CappedTotal(stream, scores, ceiling) => vec![total(stream, scores).min(*ceiling)],
        Reading::Members(stream) => list(
            sets(stream)
                .flat_map(|(size, face)| [face as i64, size as i64])
                .collect(),
        ),
        Reading::Straight(stream, follows) => {
            let shown = members(stream, roll);
            let run = |&low: &usize| {
                1 + (low + 1..faces)
                    .take_while(|&face| follows[face] && shown.contains(&face))
                    .count()
            };
            vec![shown.iter().map(run).max().unwrap_or(0) as i64]
        }
        Reading::Sets(stream, wanted) => {
            let sizes = sets(stream).map(|(size, _)| size as i64).sorted().rev();
            list(sizes.take(*wanted as usize).collect())
        }
        Reading::SetScores(stream, scores) => {
            vec![sets(stream).map(|(size, _)| scores[size]).sum()]
        }
        Reading::Pairs(first, second, scores) => {
            let pairs = members(first, roll).into_iter().zip(members(second, roll));
            vec![pairs.map(|(x, y)| scores[x * faces + y]).sum()]
        }
        Reading::Fold {
            streams,
            id,
            upward,
            ..
        } => {
            let shown = streams.each_ref().map(|stream| members(stream, roll));
            let order = (0..faces).map(|face| if *upward { face } else { faces - 1 - face });
            let fold = order.fold([0, 0], |[total, state], face| {
                let copies = shown
                    .each_ref()
                    .map(|shown| shown.iter().filter(|&&it| it == face).count() as u64);
                steps.insert((*id, state, face, copies));
                let [gain, next] = fold_step(*id, state, face, copies);
                [total + gain, next]
            });
            fold.to_vec()
        }
    }
}
