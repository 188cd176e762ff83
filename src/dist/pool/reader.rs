//! Each reading as a small state machine that is fed one face at a time.

use super::{Answers, Failure, Reading, Step, pairs};

/// What a reading remembers. Any running total comes first.
///
/// | reading | memory |
/// | --- | --- |
/// | totals | the number so far |
/// | fold | the gains so far, the state |
/// | members, sets | the list so far |
/// | straight | the longest run, the current run, the last face in it |
/// | pairs | the total, then the queue described in [`pairs`] |
pub type Memory = Vec<i64>;

const NO_FACE: i64 = -2;

pub struct Reader<'a> {
    pub reading: &'a Reading,
    /// The nodes that it reads: the same one twice, except for pairs, margins and folds.
    pub inputs: [usize; 2],
    pub faces: usize,
}

impl<'a> Reader<'a> {
    pub fn start(&self) -> &'static [i64] {
        match self.reading {
            Reading::Members(_) | Reading::Sets(..) => &[],
            Reading::Straight(..) => &[0, 0, NO_FACE],
            Reading::Fold { .. } => &[0, 0],
            _ => &[0],
        }
    }

    /// The scores and ceiling of a reading that only adds up a score for each member.
    pub fn face_scores(&self) -> Option<(&'a [i64], i64)> {
        match self.reading {
            Reading::Total(_, scores) => Some((scores, i64::MAX)),
            Reading::CappedTotal(_, scores, ceiling) => Some((scores, *ceiling)),
            _ => None,
        }
    }

    /// Whether the copies of one face may be fed in several parts.
    pub fn takes_parts(&self) -> bool {
        matches!(
            self.reading,
            Reading::Total(..)
                | Reading::Margin(..)
                | Reading::CappedTotal(..)
                | Reading::Members(_)
                | Reading::Pairs(..)
        )
    }

    /// Whether the faces may be fed lowest first, or else whether they may be fed highest first.
    pub fn reads(&self, upward: bool) -> bool {
        match self.reading {
            Reading::Pairs(..) => !upward,
            Reading::Fold { upward: wanted, .. } => upward == *wanted,
            _ => true,
        }
    }

    /// Takes in so many copies of a face from each input.
    #[inline]
    pub fn feed(
        &self,
        memory: &mut Memory,
        face: usize,
        [copies, opposed]: [u64; 2],
        step: Step,
    ) -> Result<(), Failure> {
        // A fold that counts the faces it passes has fewer states if it is told of each at once.
        if copies == 0 && opposed == 0 && !matches!(self.reading, Reading::Fold { .. }) {
            return Ok(());
        }
        let times = i64::try_from(copies).unwrap_or(i64::MAX);
        match self.reading {
            Reading::Total(_, scores) => memory[0] += scores[face] * times,
            Reading::Margin(_, scores) => memory[0] += scores[face] * (times - opposed as i64),
            Reading::CappedTotal(_, scores, ceiling) => {
                let total = memory[0].saturating_add(scores[face].saturating_mul(times));
                memory[0] = total.min(*ceiling).max(0);
            }
            Reading::Members(_) => match memory.as_mut_slice() {
                [.., last, held] if *last == face as i64 => *held += times,
                [first, held, ..] if *first == face as i64 => *held += times,
                [first, ..] if *first < face as i64 => {
                    drop(memory.splice(..0, [face as i64, times]))
                }
                _ => memory.extend([face as i64, times]),
            },
            Reading::Straight(_, follows) => {
                let (face, last) = (face as i64, memory[2]);
                let continues = face.abs_diff(last) == 1 && follows[face.max(last) as usize];
                let run = if continues { memory[1] + 1 } else { 1 };
                let longest = memory[0].max(run);
                memory.copy_from_slice(&[longest, run, face]);
            }
            Reading::Sets(_, wanted) => {
                memory.insert(memory.partition_point(|&size| size >= times), times);
                memory.truncate(usize::try_from(*wanted).unwrap_or(usize::MAX));
            }
            // A wrong guess at a size can make a set larger than any real one.
            Reading::SetScores(_, scores) => memory[0] += scores.get(copies as usize).unwrap_or(&0),
            Reading::Pairs(_, _, scores) => {
                pairs::feed(memory, scores, self.faces, face, [copies, opposed]);
            }
            Reading::Fold { id, .. } => {
                let [gain, state] =
                    step(*id, memory[1], face, [copies, opposed]).ok_or(Failure::Abandoned)?;
                (memory[0], memory[1]) = (memory[0] + gain, state);
            }
        }
        Ok(())
    }

    /// Whether no further member can change the result.
    pub fn is_final(&self, memory: &[i64]) -> bool {
        match self.reading {
            Reading::CappedTotal(.., ceiling) => memory[0] >= *ceiling,
            Reading::Fold { .. } => memory[1] < 0,
            _ => false,
        }
    }

    /// Appends the result.
    pub fn answer(&self, memory: &[i64], answers: &mut Answers) {
        match self.reading {
            Reading::Members(_) | Reading::Sets(..) => {
                answers.push(memory.len() as i64);
                answers.extend_from_slice(memory);
            }
            Reading::CappedTotal(_, _, ceiling) => answers.push(memory[0].min(*ceiling)),
            Reading::Fold { .. } => answers.extend_from_slice(memory),
            _ => answers.push(memory[0]),
        }
    }
}

/// Forgets a straight's current run if it ended before this face, or cannot become the longest.
pub fn forget_run(memory: &mut Memory, face: usize, faces_left: usize) {
    if memory[2] != face as i64 || memory[1] + faces_left as i64 <= memory[0] {
        memory[1..].copy_from_slice(&[0, NO_FACE]);
    }
}

/// Where the results of these readers end, in answers that begin with them.
pub fn offset(readers: &[Reader], answers: &[i64]) -> usize {
    readers
        .iter()
        .fold(0, |offset, reader| match reader.reading {
            Reading::Members(_) | Reading::Sets(..) => offset + 1 + answers[offset] as usize,
            Reading::Fold { .. } => offset + 2,
            _ => offset + 1,
        })
}
