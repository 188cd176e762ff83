//! Moves a value from its name to where that name is read, if every play reads it exactly once.

use super::frame::{Mentions, certain_parts, is_short, opening};
use crate::plan::{Action, Expression, Slot, Statement};

const MOST_NODES: usize = 128;
/// How many statements a value may be moved past.
const FURTHEST: usize = 8;

/// `suits` picks the names, by their slots and values.
pub fn values(body: &mut Expression, suits: impl Fn(Slot, &Expression) -> bool) {
    let mentions = Mentions::of(body);
    body.change_statements(&mut |statements, mut result| {
        for place in (0..statements.len()).rev() {
            let (earlier, later) = statements.split_at_mut(place + 1);
            if let Action::Set(slot, value) = &earlier[place].action
                && is_short(value, MOST_NODES)
                && suits(*slot, value)
                && let Some(reader) =
                    sole_reader(*slot, value, later, result.as_deref_mut(), &mentions)
            {
                reader.change_parts(&mut |part| {
                    if part.local() == Some(*slot) {
                        *part = value.clone();
                    }
                });
                statements.remove(place);
            }
        }
    });
}

/// The one expression that reads a value given to a slot, if that could as well be worked out there.
fn sole_reader<'a>(
    slot: Slot,
    value: &Expression,
    later: &'a mut [Statement],
    result: Option<&'a mut Expression>,
    mentions: &Mentions,
) -> Option<&'a mut Expression> {
    let inputs = Mentions::of(value);
    let is_last_read = |reader: &Expression, ends_there: bool| {
        is_short(reader, MOST_NODES)
            && alternative_reads(reader, slot).is_some_and(|reads| {
                reads == Mentions::of(reader).reads(slot)
                    && (ends_there || reads == mentions.reads(slot))
            })
    };
    let result = result.filter(|_| later.len() <= FURTHEST);
    for Statement { action, .. } in later.iter_mut().take(FURTHEST) {
        let changed = if let Action::Set(changed, _) = action {
            Some(*changed)
        } else {
            None
        };
        let reader = opening(action).filter(|reader| is_short(reader, MOST_NODES))?;
        if Mentions::of(reader).reads(slot) > 0 {
            return is_last_read(reader, changed == Some(slot)).then_some(reader);
        }
        changed.filter(|&changed| changed != slot && inputs.reads(changed) == 0)?;
    }
    // A block sets only its own names, so they end with its result.
    result.filter(|result| is_last_read(result, true))
}

/// Finds reads of a slot of which every play works out exactly one, and gives their number.
fn alternative_reads(expression: &Expression, slot: Slot) -> Option<usize> {
    if expression.local() == Some(slot) {
        return Some(1);
    }
    let within = |part| alternative_reads(part, slot);
    let mut certain = expression
        .parts()
        .into_iter()
        .take(certain_parts(expression));
    (certain.find_map(within)).or_else(|| expression.branches()?.into_iter().map(within).sum())
}
