//! Finds the part of a fold's state that its function only adds to. A sweep keeps that out of its states.

use crate::plan::{Expression, Operation, Slot, Step, Tally};

const STATE: Slot = 0;
/// Each part that is tried takes a pass over the function.
const MOST_TRIED: usize = 8;

pub(super) fn tally(body: &Expression) -> Option<Tally> {
    let mut reads = 0;
    body.each_slot_read(&mut |slot| reads += usize::from(slot == STATE));
    let mut parts = Vec::new();
    body.walk(&mut |part| parts.extend(part_read(part).filter(|&part| part != Tally::Whole)));
    if parts.is_empty() {
        return (additions(body, Tally::Whole) == Some(reads)).then_some(Tally::Whole);
    }
    parts.iter().copied().take(MOST_TRIED).find(|&tally| {
        let of_others = parts.iter().filter(|&&part| part != tally).count();
        let keeps = |end: &Expression| match (&end.operation, tally) {
            (Operation::Local(STATE), _) => Some(1),
            (Operation::Record(fields), Tally::Field(wanted)) => {
                let (_, value) = fields.iter().find(|(field, _)| *field == wanted)?;
                additions(value, tally)
            }
            (Operation::List(entries), Tally::Item(place))
                if entries
                    .iter()
                    .all(|entry| !entry.spliced && entry.weight.is_none()) =>
            {
                additions(&entries.get(place)?.value, tally)
            }
            _ => None,
        };
        sum_over_ends(body, &keeps) == Some(reads - of_others)
    })
}

/// The part of the state that an expression is.
fn part_read(expression: &Expression) -> Option<Tally> {
    match &expression.operation {
        Operation::Local(STATE) => Some(Tally::Whole),
        Operation::Part(whole, step) if whole.local() == Some(STATE) => match &**step {
            Step::Field(field) => Some(Tally::Field(*field)),
            Step::Index(index) => match index.operation {
                Operation::Whole(place @ 1..) => {
                    Some(Tally::Item(usize::try_from(place - 1).ok()?))
                }
                _ => None,
            },
        },
        _ => None,
    }
}

/// How many ways an expression can end, if each is the tally or adds to it.
fn additions(expression: &Expression, tally: Tally) -> Option<usize> {
    let is_tally = |operand: &Expression| part_read(operand) == Some(tally);
    sum_over_ends(expression, &|end| {
        (is_tally(end) || end.adds_to_one_that(is_tally)).then_some(1)
    })
}

fn sum_over_ends(
    expression: &Expression,
    count: &dyn Fn(&Expression) -> Option<usize>,
) -> Option<usize> {
    match &expression.operation {
        Operation::Block(_, result) => sum_over_ends(result, count),
        _ if let Some(ends) = expression.branches() => {
            ends.into_iter().map(|end| sum_over_ends(end, count)).sum()
        }
        _ => count(expression),
    }
}
