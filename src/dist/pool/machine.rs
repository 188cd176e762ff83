//! All the streams and readings of a question, run together as one state machine.
//!
//! A state is a flat list: the counters of the [`Streams`], and then for each reading the length of
//! its memory and that memory. Whatever cannot affect the result is forgotten, so that equal futures
//! have equal states.

use std::{iter, mem};

use super::{
    Answers, Failure, Reading, Step,
    axis::Axis,
    pairs::{self, Likeness},
    question::Question,
    reader::{Memory, Reader, forget_run},
    schedule::{Counts, Lanes, Schedule, Turn},
    streams::Streams,
};

/// What a deal does besides changing the state.
#[derive(Clone, Copy)]
pub struct Effect {
    /// How far it moves the axis.
    pub shift: i64,
    /// The lanes that could still change a result, by dealing more of this face or later ones.
    pub lanes_read: Lanes,
}

pub struct Machine<'a> {
    question: &'a Question<'a>,
    axis: Option<&'a Axis>,
    streams: Streams<'a>,
    /// For each reading, the position after the last face that can matter to it.
    ends: Vec<usize>,
    likenesses: Vec<Option<Likeness>>,
    memory: Memory,
}

impl<'a> Machine<'a> {
    pub fn new(question: &'a Question, schedule: &Schedule, axis: Option<&'a Axis>) -> Self {
        let end = |reader: &Reader| match reader.face_scores() {
            Some((scores, _)) => schedule.end(scores, |&score| score != 0),
            None => question.faces,
        };
        let likeness = |reader: &Reader| {
            let Reading::Pairs(_, _, scores) = reader.reading else {
                return None;
            };
            let [first, second] = reader.inputs.map(|input| question.most_members(input));
            Some(Likeness::new(
                scores,
                question.faces,
                first == second && first.1,
            ))
        };
        Self {
            question,
            axis,
            streams: Streams::new(question, schedule),
            ends: question.readers.iter().map(end).collect(),
            likenesses: question.readers.iter().map(likeness).collect(),
            memory: Memory::new(),
        }
    }

    pub fn starts(&self) -> impl Iterator<Item = Vec<i64>> {
        self.streams.starts(self.question).map(|mut state| {
            for reader in &self.question.readers {
                state.push(reader.start().len() as i64);
                state.extend(reader.start());
            }
            state
        })
    }

    /// Whether a draw that closes a lane, or loses all weight, has the same end as any larger one.
    pub fn is_monotone(&self) -> bool {
        self.streams.is_monotone() && !self.question.has_fold()
    }

    /// The lanes that had better deal each face before the others.
    pub fn first_lanes(&mut self, start: &[i64]) -> Lanes {
        self.streams.find_feeders(start, 0);
        let mut readers = self.question.readers.iter().zip(&self.likenesses);
        let input = readers
            .find_map(|(reader, likeness)| Some(reader.inputs[likeness.as_ref()?.first_side()]));
        input.map_or(0, |input| self.streams.feeders[input])
    }

    /// The lanes whose members, from this position on, can still change a result.
    pub fn lanes_read(&mut self, state: &[i64], position: usize) -> Lanes {
        self.streams.find_feeders(state, position);
        self.lanes_feeding(state, position)
    }

    /// Writes the state that follows when the lanes deal these counts; `None` if they prove a guess
    /// too small.
    pub fn advance(
        &mut self,
        state: &[i64],
        turn: &Turn,
        dealt: Counts,
        next: &mut Vec<i64>,
        step: Step,
    ) -> Result<Option<Effect>, Failure> {
        next.clear();
        next.extend_from_slice(&state[..self.streams.counters()]);
        if !self.streams.deal(next, turn.face, dealt) {
            return Ok(None);
        }
        self.streams.find_feeders(next, turn.position);
        let mut shift = 0;
        for (index, memory) in self.memories(state).enumerate() {
            let reader = &self.question.readers[index];
            let copies = reader.inputs.map(|input| self.streams.copies[input]);
            self.memory.clear();
            self.memory.extend_from_slice(memory);
            reader.feed(&mut self.memory, turn.face, copies, step)?;
            self.forget(index, turn);
            if let Some(axis) = self.axis.filter(|axis| axis.reader == index) {
                shift = axis.exponent(mem::take(&mut self.memory[0]));
            }
            next.push(self.memory.len() as i64);
            next.extend_from_slice(&self.memory);
        }
        let lanes_read = self.lanes_feeding(next, turn.position);
        Ok(Some(Effect { shift, lanes_read }))
    }

    /// The results, with 0 in place of the axis; `None` if a size was guessed wrongly.
    pub fn answers(&self, state: &[i64]) -> Option<Answers> {
        let mut answers = Answers::new();
        for (reader, memory) in self.question.readers.iter().zip(self.memories(state)) {
            reader.answer(memory, &mut answers);
        }
        self.streams.guessed_right(state).then_some(answers)
    }

    fn memories<'state>(
        &self,
        state: &'state [i64],
    ) -> impl Iterator<Item = &'state [i64]> + use<'state> {
        let mut packed = &state[self.streams.counters()..];
        iter::from_fn(move || {
            let (&length, rest) = packed.split_first()?;
            let memory;
            (memory, packed) = rest.split_at(length as usize);
            Some(memory)
        })
    }

    /// As [`Self::lanes_read`], once the feeders have been found.
    fn lanes_feeding(&self, state: &[i64], position: usize) -> Lanes {
        let mut lanes = self.streams.lanes_guessed();
        let readers = self.question.readers.iter().zip(&self.ends);
        for ((reader, &end), memory) in readers.zip(self.memories(state)) {
            if position < end && !reader.is_final(memory) {
                let [first, second] = reader.inputs.map(|input| self.streams.feeders[input]);
                lanes |= first | second;
            }
        }
        lanes
    }

    fn forget(&mut self, index: usize, turn: &Turn) {
        let reader = &self.question.readers[index];
        if let Reading::Straight(..) = reader.reading {
            let faces_left = self.question.faces - 1 - turn.position;
            forget_run(&mut self.memory, turn.face, faces_left);
        } else if let Some(likeness) = &self.likenesses[index]
            && let Some(side) = pairs::waiting_side(&self.memory)
        {
            match self.streams.feeders[reader.inputs[1 - side]] {
                0 => self.memory.truncate(1),
                lanes => {
                    let faces_left = turn.face + usize::from(lanes & turn.waiting != 0);
                    likeness.forget(&mut self.memory, side, faces_left);
                }
            }
        }
    }
}
