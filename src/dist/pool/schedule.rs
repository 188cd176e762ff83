//! The order of a sweep: its direction, its lanes, and which of them deal at each turn.

use std::{iter, ops::Range};

use super::{
    Reading,
    lane::Lane,
    pile::Kind,
    question::{Node, Question},
    reader::Reader,
};

/// Each size that is guessed multiplies the states by the number of dice.
const MOST_GUESSES: usize = 2;

/// A set of lanes, one bit for each.
pub type Lanes = u128;

/// The members left in every lane, each in a field of bits.
pub type Counts = u128;

#[derive(Clone, Copy)]
pub struct Field {
    shift: u32,
    /// All ones: the mark of a lane whose remaining members have been counted and set aside.
    pub spent: u64,
}

impl Field {
    #[inline]
    pub fn get(self, counts: Counts) -> u64 {
        (counts >> self.shift) as u64 & self.spent
    }

    #[inline]
    pub fn with(self, counts: Counts, value: u64) -> Counts {
        counts & !(Counts::from(self.spent) << self.shift) | Counts::from(value) << self.shift
    }
}

/// Some lanes dealing one face.
pub struct Turn {
    pub position: usize,
    pub face: usize,
    pub lanes: Vec<usize>,
    /// The lanes that deal this face at later turns.
    pub waiting: Lanes,
}

pub struct Schedule {
    pub upward: bool,
    pub lanes: Vec<Lane>,
    pub fields: Vec<Field>,
}

impl Schedule {
    /// The direction with fewer states, or `None` if neither will do.
    pub fn choose(question: &Question) -> Option<Self> {
        let all_read = |upward| question.readers.iter().all(|reader| reader.reads(upward));
        let guesses = question.sizes_needed(false).len();
        let goes_upward = all_read(true) && question.sizes_needed(true).is_empty();
        if guesses > 0 || !all_read(false) {
            // A fold must not be shown what follows from a wrong guess.
            let can_guess = guesses <= MOST_GUESSES && !question.has_fold();
            return (goes_upward || can_guess).then(|| Self::new(question, goes_upward))?;
        }
        let directions = iter::once(false)
            .chain((goes_upward && depth(question, true) < u64::MAX).then_some(true));
        directions
            .filter_map(|upward| Self::new(question, upward))
            .min_by_key(|schedule| {
                let depth = depth(question, schedule.upward);
                let states = schedule
                    .lanes
                    .iter()
                    .map(|lane| lane.count.min(depth).saturating_add(1));
                states.fold(1, u64::saturating_mul)
            })
    }

    /// `None` if the counts do not fit in their bits.
    fn new(question: &Question, upward: bool) -> Option<Self> {
        let piles = question
            .piles
            .iter()
            .enumerate()
            .filter(|(_, pile)| pile.count > 0);
        let mut singles: Vec<_> = piles
            .map(|(index, pile)| Lane::new(index, pile, upward))
            .collect();
        singles.sort_by_key(Lane::first_position);
        let mut lanes: Vec<Lane> = Vec::new();
        for single in singles {
            let takes = |lane: &mut Lane| {
                question.reads_alike(lane.pile, single.pile) && lane.absorb(&single)
            };
            if !lanes.iter_mut().any(takes) {
                lanes.push(single);
            }
        }
        let counted = counted_piles(question);
        for lane in &mut lanes {
            if !counted[lane.pile] && question.piles[lane.pile].is_fair() && lane.starts_together()
            {
                lane.kind = Kind::Showing;
            }
        }
        let (mut fields, mut shift) = (Vec::new(), 0);
        for lane in &lanes {
            let spent = u64::MAX >> lane.count.checked_add(1)?.leading_zeros();
            fields.push(Field { shift, spent });
            shift += spent.count_ones();
            if shift > Counts::BITS {
                return None;
            }
        }
        Some(Self {
            upward,
            lanes,
            fields,
        })
    }

    pub fn method(&self) -> &'static str {
        match self.upward {
            true => "one sweep over the faces, lowest first",
            false => "one sweep over the faces, highest first",
        }
    }

    /// The position after the last face that matters.
    pub fn end<T>(&self, faces: &[T], matters: impl Fn(&T) -> bool) -> usize {
        match self.upward {
            true => faces.iter().rposition(matters).map_or(0, |face| face + 1),
            false => faces
                .iter()
                .position(matters)
                .map_or(0, |face| faces.len() - face),
        }
    }

    /// The lanes that deal these piles, each as often as its piles are named.
    pub fn lanes_of(&self, piles: &[usize]) -> Vec<usize> {
        let lane_of = |&pile: &usize| self.lanes.iter().position(|lane| lane.pile == pile);
        piles.iter().filter_map(lane_of).collect()
    }

    /// Where the readings allow it each lane has a turn of its own, with those in `first` ahead of
    /// the others. That takes the sum of the lanes' choices, not their product.
    pub fn turns(&self, question: &Question, first: Lanes) -> Vec<Turn> {
        let needs_whole_face = |node: &Node| matches!(node, Node::Unique(_) | Node::Without(..));
        let in_parts = question.readers.iter().all(Reader::takes_parts)
            && !question.nodes.iter().any(needs_whole_face);
        let mut order: Vec<_> = (0..self.lanes.len()).collect();
        order.sort_by_key(|lane| first >> lane & 1 == 0);
        let mut turns = Vec::new();
        for position in 0..question.faces {
            let face = if self.upward {
                position
            } else {
                question.faces - 1 - position
            };
            let dealing: Vec<_> = order
                .iter()
                .copied()
                .filter(|&lane| self.lanes[lane].has(position))
                .collect();
            let mut waiting = set_of(&dealing);
            for lanes in dealing.chunks(if in_parts { 1 } else { usize::MAX }) {
                waiting &= !set_of(lanes);
                turns.push(Turn {
                    position,
                    face,
                    lanes: lanes.to_vec(),
                    waiting,
                });
            }
        }
        turns
    }
}

pub fn set_of(lanes: &[usize]) -> Lanes {
    lanes.iter().fold(0, |set, lane| set | 1 << lane)
}

/// Positions from the highest as positions in the order of a sweep. The end is `u64::MAX` if the
/// last member is kept, so that nothing need be counted.
pub fn in_order(kept: &Range<u64>, size: u64, upward: bool) -> Range<u64> {
    let kept = if upward {
        size - kept.end..size - kept.start
    } else {
        kept.clone()
    };
    kept.start..if kept.end == size { u64::MAX } else { kept.end }
}

/// How many members a sweep must meet before every reading is settled; `u64::MAX` for all.
fn depth(question: &Question, upward: bool) -> u64 {
    let mut depths: Vec<u64> = Vec::new();
    for node in &question.nodes {
        depths.push(match node {
            Node::Source(piles) if piles.is_empty() => 0,
            Node::Source(_) => u64::MAX,
            Node::Union(inputs) => inputs.iter().map(|&input| depths[input]).max().unwrap_or(0),
            Node::Keep(input, _) | Node::Unique(input) | Node::Without(input, _) => depths[*input],
            Node::Window { input, kept, size } => {
                in_order(kept, *size, upward).end.min(depths[*input])
            }
            Node::Ranks(input, ranks) => ranks
                .without_size(upward)
                .map_or(u64::MAX, |kept| kept.end.min(depths[*input])),
        });
    }
    let inputs = question.readers.iter().flat_map(|reader| reader.inputs);
    inputs.map(|input| depths[input]).max().unwrap_or(0)
}

/// For each pile, whether it matters how often a face shows, and not only whether it does.
fn counted_piles(question: &Question) -> Vec<bool> {
    let mut piles = vec![false; question.piles.len()];
    let mut nodes = vec![false; question.nodes.len()];
    for reader in &question.readers {
        for input in reader.inputs {
            nodes[input] |= !matches!(reader.reading, Reading::Straight(..));
        }
    }
    for (index, node) in question.nodes.iter().enumerate().rev() {
        let is_counted = nodes[index];
        match node {
            Node::Source(inputs) => inputs.iter().for_each(|&pile| piles[pile] |= is_counted),
            Node::Union(inputs) => inputs.iter().for_each(|&input| nodes[input] |= is_counted),
            Node::Keep(input, _) => nodes[*input] |= is_counted,
            Node::Window { input, .. } | Node::Ranks(input, _) => nodes[*input] = true,
            Node::Without(from, less) => (nodes[*from], nodes[*less]) = (true, true),
            Node::Unique(_) => {}
        }
    }
    piles
}
