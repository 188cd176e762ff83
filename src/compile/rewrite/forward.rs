//! Moves a value from its name to the one place where that name is read.

use super::frame::{Mentions, find_certain, is_short, opening};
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
                && let Some(read) = sole_read(*slot, value, later, result.as_deref_mut(), &mentions)
            {
                *read = value.clone();
                statements.remove(place);
            }
        }
    });
}

/// The one place where a value that is given to a slot is read, if it could as well be worked out there.
fn sole_read<'a>(
    slot: Slot,
    value: &Expression,
    later: &'a mut [Statement],
    result: Option<&'a mut Expression>,
    mentions: &Mentions,
) -> Option<&'a mut Expression> {
    let inputs = Mentions::of(value);
    let is_last_read = |reader: &Expression, ends_there: bool| {
        is_short(reader, MOST_NODES)
            && Mentions::of(reader).reads(slot) == 1
            && (ends_there || mentions.reads(slot) == 1)
    };
    let is_read = |part: &Expression| part.local() == Some(slot);
    let result = result.filter(|_| later.len() <= FURTHEST);
    for Statement { action, .. } in later.iter_mut().take(FURTHEST) {
        let changed = if let Action::Set(changed, _) = action {
            Some(*changed)
        } else {
            None
        };
        let reader = opening(action).filter(|reader| is_short(reader, MOST_NODES))?;
        if Mentions::of(reader).reads(slot) > 0 {
            return is_last_read(reader, changed == Some(slot))
                .then(|| find_certain(reader, &is_read))?;
        }
        changed.filter(|&changed| changed != slot && inputs.reads(changed) == 0)?;
    }
    // A block sets only its own names, so they end with its result.
    find_certain(
        result.filter(|result| is_last_read(result, true))?,
        &is_read,
    )
}
