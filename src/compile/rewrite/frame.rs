//! What the passes ask about a function's slots and expressions.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    compile::nodes::{local, set},
    plan::{Action, Builtin, Expression, Operation, Slot, SlotName, Statement},
};

pub struct Frame<'a> {
    pub names: &'a mut Vec<SlotName>,
    pub parameters: usize,
}

impl Frame<'_> {
    pub fn add(&mut self, name: SlotName) -> Slot {
        self.names.push(name);
        self.names.len() - 1
    }

    /// Whether it can take a second copy of a loop, and stay well within the limit of `effort`.
    pub fn has_room(&self) -> bool {
        self.names.len() < 1_000
    }

    /// Gives some slots new values, which are all worked out from the present ones.
    pub fn set_together(&mut self, mut values: Vec<(Slot, Expression)>, out: &mut Vec<Statement>) {
        values.retain(|(slot, value)| value.local() != Some(*slot));
        let mut last_reads = FxHashMap::default();
        for (place, (_, value)) in values.iter().enumerate() {
            value.each_slot_read(&mut |slot| last_reads.extend([(slot, place)]));
        }
        let mut waiting = Vec::new();
        for (place, (mut slot, value)) in values.into_iter().enumerate() {
            let span = value.span;
            if last_reads.get(&slot).is_some_and(|&last| last > place) {
                let temporary = self.add(None);
                waiting.push(set(slot, local(temporary, span), span));
                slot = temporary;
            }
            out.push(set(slot, value, span));
        }
        out.append(&mut waiting);
    }
}

/// How often each slot is mentioned.
#[derive(Default)]
pub struct Mentions(FxHashMap<Slot, (usize, usize)>);

impl Mentions {
    pub fn of(expression: &Expression) -> Mentions {
        let mut mentions = Mentions::default();
        expression.each_slot_read(&mut |slot| mentions.0.entry(slot).or_default().0 += 1);
        expression.each_action(&mut |action| {
            if let Action::Set(slot, _) | Action::For { slot, .. } = action {
                mentions.0.entry(*slot).or_default().1 += 1;
            }
        });
        mentions
    }

    /// Puts new mentions in the place of some of these.
    pub fn replace(&mut self, old: &Mentions, new: &Mentions) {
        for &slot in old.0.keys().chain(new.0.keys()).unique() {
            let (reads, writes) = self.0.entry(slot).or_default();
            *reads = (*reads + new.reads(slot)).saturating_sub(old.reads(slot));
            *writes = (*writes + new.writes(slot)).saturating_sub(old.writes(slot));
        }
    }

    pub fn reads(&self, slot: Slot) -> usize {
        self.0.get(&slot).map_or(0, |&(reads, _)| reads)
    }

    /// The slots that are read and never set.
    pub fn inputs(&self) -> impl Iterator<Item = Slot> {
        self.0
            .iter()
            .filter(|(_, (_, writes))| *writes == 0)
            .map(|(&slot, _)| slot)
    }

    pub fn writes(&self, slot: Slot) -> usize {
        self.0.get(&slot).map_or(0, |&(_, writes)| writes)
    }
}

/// Whether some part of an expression, or the whole, passes a test.
pub fn holds(expression: &Expression, test: impl Fn(&Expression) -> bool) -> bool {
    let mut found = false;
    expression.walk(&mut |part| found = found || test(part));
    found
}

/// Whether a node itself rolls, whatever its parts do.
pub fn rolls(part: &Expression) -> bool {
    match part.operation {
        Operation::Die(_) | Operation::Faces(_) | Operation::Pool { .. } => true,
        Operation::Builtin(builtin, _) => builtin.rolls(),
        _ => false,
    }
}

/// Whether an expression has no block in it, and at most so many nodes.
pub fn is_short(expression: &Expression, most: usize) -> bool {
    fn fits(expression: &Expression, left: &mut usize) -> bool {
        let Some(fewer) = left.checked_sub(1) else {
            return false;
        };
        *left = fewer;
        !matches!(expression.operation, Operation::Block(..))
            && expression.parts().into_iter().all(|part| fits(part, left))
    }
    fits(expression, &mut { most })
}

/// How many parts of an expression, from the first, are worked out exactly once whenever it is.
pub fn certain_parts(expression: &Expression) -> usize {
    match expression.operation {
        Operation::Block(..) => 0,
        Operation::If(..) | Operation::Match(..) | Operation::And(_) | Operation::Or(_) => 1,
        _ => usize::MAX,
    }
}

/// The first of those parts, at any depth, that passes a test.
pub fn find_certain<'e>(
    expression: &'e mut Expression,
    test: &dyn Fn(&Expression) -> bool,
) -> Option<&'e mut Expression> {
    if test(expression) {
        return Some(expression);
    }
    let certain = certain_parts(expression);
    (expression.parts_mut().into_iter().take(certain)).find_map(|part| find_certain(part, test))
}

/// The expression that a statement begins with, if it works that out just once.
pub fn opening(action: &mut Action) -> Option<&mut Expression> {
    match action {
        Action::Set(_, value) | Action::For { list: value, .. } => Some(value),
        Action::Branch(arms, _) => arms.first_mut().map(|(condition, _)| condition),
        Action::Given(_) | Action::Scope(_) | Action::Loop { .. } => None,
    }
}

/// The two pools of `pair_off` or `without`.
pub fn rivals(expression: &Expression) -> Option<&[Expression]> {
    match &expression.operation {
        Operation::Builtin(Builtin::PairOff | Builtin::Without, arguments) => arguments.get(..2),
        _ => None,
    }
}
