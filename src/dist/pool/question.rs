//! A question in the form that every method reads: shared streams are stated once, ranks are
//! positions wherever the size is known, and faces that no reading tells apart are one face.

use std::{mem, ops::Range};

use dashu_base::BitTest;
use dashu_int::{UBig, Word};
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::{
    Group, OrderedMap, Ranks, Reading, Stream,
    pile::{Kind, Pile, saturating_sum},
    reader::Reader,
};
use crate::budget::{Budget, Exhausted};

/// A stream, which names its inputs by their places earlier in the list of nodes.
#[derive(PartialEq, Eq)]
pub enum Node<'a> {
    /// The members of some piles together.
    Source(SmallVec<[usize; 4]>),
    Union(Vec<usize>),
    Keep(usize, &'a [bool]),
    /// Positions from the highest, in a stream that always has `size` members.
    Window {
        input: usize,
        kept: Range<u64>,
        size: u64,
    },
    /// Ranks in a stream whose size depends on the roll.
    Ranks(usize, Ranks),
    Unique(usize),
    Without(usize, usize),
}

pub struct Question<'a> {
    pub faces: usize,
    /// One for each group. A pile that nothing reads has a count of 0.
    pub piles: Vec<Pile>,
    pub nodes: Vec<Node<'a>>,
    pub readers: Vec<Reader<'a>>,
    /// What the weights that come from these piles must be multiplied by.
    pub scale: UBig,
}

impl<'a> Question<'a> {
    pub fn new(
        faces: usize,
        groups: &[Group],
        readings: &'a [Reading],
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let mut question = Self {
            faces,
            piles: groups.iter().map(Pile::new).collect(),
            nodes: Vec::new(),
            readers: Vec::with_capacity(readings.len()),
            scale: UBig::ONE,
        };
        for reading in readings {
            let inputs = question.add_inputs(reading);
            question.readers.push(Reader {
                reading,
                inputs,
                faces,
            });
        }
        for index in 0..groups.len() {
            budget.spend(20 * faces as u64)?;
            let is_read = question.sources().any(|piles| piles.contains(&index));
            let pile = &mut question.piles[index];
            if is_read {
                question.scale *= pile.reduce(budget)?;
            } else {
                question.scale *= pile.total(budget)?;
                pile.count = 0;
            }
        }
        question.merge_piles();
        question.merge_faces();
        Ok(question)
    }

    pub fn sources(&self) -> impl Iterator<Item = &[usize]> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Source(piles) => Some(piles.as_slice()),
            _ => None,
        })
    }

    /// The one pile that a node stands for, if it is no more than that.
    pub fn pile_at(&self, node: usize) -> Option<&Pile> {
        match &self.nodes[node] {
            Node::Source(piles) if piles.len() == 1 => Some(&self.piles[piles[0]]),
            _ => None,
        }
    }

    /// The reading and its pile, if all that is asked is one reading of dice that are fair and alike.
    pub fn lone_reading_of_fair_dice(&self) -> Option<(&Reading, &Pile)> {
        let [reader] = self.readers.as_slice() else {
            return None;
        };
        let pile = self.pile_at(reader.inputs[0])?;
        pile.is_fair().then_some((reader.reading, pile))
    }

    pub fn has_fold(&self) -> bool {
        let is_fold = |reader: &Reader| matches!(reader.reading, Reading::Fold { .. });
        self.readers.iter().any(is_fold)
    }

    pub fn can_show(&self, face: usize) -> bool {
        let has_face = |pile: &Pile| pile.count > 0 && !pile.weights[face].is_zero();
        self.piles.iter().any(has_face)
    }

    /// Whether two piles appear in the same streams, and as often.
    pub fn reads_alike(&self, first: usize, second: usize) -> bool {
        let times = |piles: &[usize], pile| piles.iter().filter(|&&other| other == pile).count();
        self.sources()
            .all(|piles| times(piles, first) == times(piles, second))
    }

    /// The most members that a node can have, and whether it always has that many.
    pub fn most_members(&self, node: usize) -> (u64, bool) {
        let most = |input: &usize| self.most_members(*input).0;
        match &self.nodes[node] {
            Node::Source(piles) => (
                saturating_sum(piles.iter().map(|&pile| self.piles[pile].count)),
                true,
            ),
            Node::Window { kept, .. } => (kept.end - kept.start, true),
            Node::Union(inputs) => inputs.iter().fold((0, true), |(sum, all_exact), &input| {
                let (size, is_exact) = self.most_members(input);
                (size.saturating_add(sum), all_exact && is_exact)
            }),
            Node::Ranks(input, ranks) => {
                let kept = ranks.window(most(input));
                (kept.end - kept.start, false)
            }
            Node::Unique(input) => (most(input).min(self.faces as u64), false),
            Node::Keep(input, _) | Node::Without(input, _) => (most(input), false),
        }
    }

    /// The nodes whose size a sweep in this direction must know before it has met their members.
    pub fn sizes_needed(&self, upward: bool) -> Vec<usize> {
        let needed = self.nodes.iter().filter_map(|node| match *node {
            Node::Ranks(input, ranks) if ranks.without_size(upward).is_none() => Some(input),
            _ => None,
        });
        needed.sorted_unstable().dedup().collect()
    }

    /// How many words hold the total weight, and so any part of it.
    pub fn width(&self, budget: &Budget) -> Result<usize, Exhausted> {
        let mut total = UBig::ONE;
        for pile in &self.piles {
            total *= pile.total(budget)?;
        }
        Ok(total.bit_len().div_ceil(Word::BITS as usize).max(1))
    }

    fn add_inputs(&mut self, reading: &'a Reading) -> [usize; 2] {
        match reading {
            Reading::Pairs(first, second, _) => {
                // The members that will never find a partner need not be remembered.
                let sizes = self.size(first).zip(self.size(second));
                let paired = sizes.map(|(first, second)| 0..first.min(second));
                [self.add(first, paired.clone()), self.add(second, paired)]
            }
            Reading::Total(stream, _)
            | Reading::CappedTotal(stream, ..)
            | Reading::Members(stream)
            | Reading::Straight(stream, _)
            | Reading::Sets(stream, _)
            | Reading::SetScores(stream, _) => [self.add(stream, None); 2],
            Reading::Fold { streams, .. } | Reading::Margin(streams, _) => {
                streams.each_ref().map(|stream| self.add(stream, None))
            }
        }
    }

    /// The size of a stream, if it is the same on every roll.
    fn size(&self, stream: &Stream) -> Option<u64> {
        match stream {
            Stream::Group(group) => Some(self.piles[*group].count),
            Stream::Union(parts) => {
                let sizes: Option<Vec<_>> = parts.iter().map(|part| self.size(part)).collect();
                Some(saturating_sum(sizes?.into_iter()))
            }
            Stream::Ranks(input, ranks) => {
                let kept = ranks.window(self.size(input)?);
                Some(kept.end - kept.start)
            }
            Stream::Keep(input, marked) if !marked.contains(&false) => self.size(input),
            _ => None,
        }
    }

    /// Adds a stream, of which only the given positions are wanted if its size is known.
    fn add(&mut self, stream: &'a Stream, wanted: Option<Range<u64>>) -> usize {
        if wanted.as_ref().is_some_and(Range::is_empty) {
            return self.intern(Node::Source(smallvec![]));
        }
        let node = match stream {
            Stream::Group(_) | Stream::Union(_) => self.union(stream),
            Stream::Keep(input, marked) if !marked.contains(&false) => {
                return self.add(input, wanted);
            }
            Stream::Keep(input, marked) => Node::Keep(self.add(input, None), marked),
            Stream::Ranks(input, ranks) => match self.size(input) {
                Some(size) => {
                    let kept = ranks.window(size);
                    let within = wanted.map(|part| kept.start + part.start..kept.start + part.end);
                    return self.add(input, within.or(Some(kept)));
                }
                None => Node::Ranks(self.add(input, None), *ranks),
            },
            Stream::Unique(input) => Node::Unique(self.add(input, None)),
            Stream::Without(from, less) => {
                Node::Without(self.add(from, None), self.add(less, None))
            }
        };
        let input = self.intern(node);
        match wanted.and_then(|kept| Some((kept, self.size(stream)?))) {
            Some((kept, size)) if kept != (0..size) => {
                self.intern(Node::Window { input, kept, size })
            }
            _ => input,
        }
    }

    /// Flattens nested unions, so that whole groups end up in one source.
    fn union(&mut self, stream: &'a Stream) -> Node<'a> {
        let (mut piles, mut inputs) = (SmallVec::new(), Vec::new());
        let mut pending: SmallVec<[&Stream; 4]> = smallvec![stream];
        while let Some(stream) = pending.pop() {
            match stream {
                Stream::Group(group) if self.piles[*group].count == 0 => {}
                Stream::Group(group) => piles.push(*group),
                Stream::Union(parts) => pending.extend(parts),
                other => inputs.push(self.add(other, None)),
            }
        }
        piles.sort_unstable();
        if inputs.is_empty() {
            return Node::Source(piles);
        }
        inputs.push(self.intern(Node::Source(piles)));
        Node::Union(inputs)
    }

    fn intern(&mut self, node: Node<'a>) -> usize {
        let found = self.nodes.iter().position(|known| *known == node);
        found.unwrap_or_else(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    /// Makes one pile of equal dice that are read alike.
    fn merge_piles(&mut self) {
        for later in 0..self.piles.len() {
            let pile = &self.piles[later];
            let is_same = |&earlier: &usize| {
                let other = &self.piles[earlier];
                [pile, other]
                    .iter()
                    .all(|pile| pile.kind == Kind::Dice && pile.count > 0)
                    && pile.count.checked_add(other.count).is_some()
                    && pile.weights == other.weights
                    && self.reads_alike(earlier, later)
            };
            let Some(earlier) = (0..later).find(is_same) else {
                continue;
            };
            self.piles[earlier].count += mem::take(&mut self.piles[later].count);
            for node in &mut self.nodes {
                if let Node::Source(piles) = node {
                    piles.retain(|pile| *pile != later);
                }
            }
        }
    }

    /// Moves the weight of each face to the first face that every reading treats the same. With
    /// ranks in play only neighbours can merge.
    fn merge_faces(&mut self) {
        let scores: Option<Vec<_>> = self.readers.iter().map(Reader::face_scores).collect();
        let Some(scores) = scores else { return };
        let (mut marks, mut is_ranked) = (Vec::new(), false);
        for node in &self.nodes {
            match node {
                Node::Unique(_) | Node::Without(..) => return,
                Node::Keep(_, marked) => marks.push(*marked),
                Node::Window { .. } | Node::Ranks(..) => is_ranked = true,
                Node::Source(_) | Node::Union(_) => {}
            }
        }
        let mut firsts: OrderedMap<SmallVec<[i64; 8]>, usize> = OrderedMap::default();
        for face in 0..self.faces {
            if !self.can_show(face) {
                continue;
            }
            let scores = scores
                .iter()
                .map(|&(scores, ceiling)| scores[face].min(ceiling));
            let marks = marks.iter().map(|marked| i64::from(marked[face]));
            // Faces that different piles have stay apart, so that mixed dice still share their tails.
            let piles = self
                .piles
                .iter()
                .map(|pile| i64::from(pile.weights[face].is_zero()));
            let treatment = scores.chain(marks).chain(piles).collect();
            if let Some(&first) = firsts.get(&treatment) {
                for pile in &mut self.piles {
                    let weight = mem::take(&mut pile.weights[face]);
                    pile.weights[first] += weight;
                }
            } else {
                if is_ranked {
                    firsts.clear();
                }
                firsts.insert(treatment, face);
            }
        }
    }
}
