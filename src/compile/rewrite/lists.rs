//! Gives the items of a list variable slots of their own, if the script picks them only by number.
//!
//! After `armies[1] -= lost` has become a change to a plain variable, a loop can see it as a shift.

use std::collections::BTreeMap;

use super::{
    frame::{Frame, Mentions},
    records::as_part,
};
use crate::plan::{Action, Expression, Operation, Slot, Step};

const MOST_ITEMS: usize = 16;

/// The list, and the place from 0, if an expression reads or replaces a numbered item of a local name.
fn item_of(expression: &Expression) -> Option<(Slot, usize)> {
    match &expression.operation {
        Operation::Part(list, step) | Operation::With(list, step, _)
            if let Step::Index(index) = &**step
                && let Operation::Whole(place @ 1..) = index.operation =>
        {
            Some((list.local()?, usize::try_from(place - 1).ok()?))
        }
        _ => None,
    }
}

/// The places to which an assignment gives values, with those values, if its form shows them.
fn written_items(list: Slot, value: &Expression) -> Option<Vec<(usize, &Expression)>> {
    match &value.operation {
        Operation::With(_, _, new) => {
            let (_, place) = item_of(value).filter(|&(changed, _)| changed == list)?;
            Some(vec![(place, new)])
        }
        Operation::List(entries) if entries.len() <= MOST_ITEMS => (entries.iter().enumerate())
            .map(|(place, entry)| {
                (!entry.spliced && entry.weight.is_none()).then_some((place, &entry.value))
            })
            .collect(),
        _ => None,
    }
}

/// The lists that change and can be taken apart, with their lengths.
fn lengths(body: &Expression) -> BTreeMap<Slot, usize> {
    let (mut lengths, mut writes) = (BTreeMap::new(), BTreeMap::<Slot, usize>::new());
    body.each_action(&mut |action| {
        if let Action::Set(slot, value) = action
            && let Some(items) = written_items(*slot, value)
            && (item_of(value).is_some()
                || *lengths.entry(*slot).or_insert(items.len()) == items.len())
        {
            *writes.entry(*slot).or_default() += 1;
        }
    });
    lengths.retain(|slot, _| writes[slot] > 1);
    if lengths.is_empty() {
        return lengths;
    }
    let mut reads = BTreeMap::<Slot, usize>::new();
    body.walk(&mut |part| {
        if let Some((list, place)) = item_of(part)
            && lengths.get(&list).is_some_and(|&length| place < length)
        {
            *reads.entry(list).or_default() += 1;
        }
    });
    let mentions = Mentions::of(body);
    lengths.retain(|&slot, _| {
        writes[&slot] == mentions.writes(slot) && reads.get(&slot) == Some(&mentions.reads(slot))
    });
    lengths
}

pub fn split_lists(body: &mut Expression, frame: &mut Frame) {
    let mut slots = BTreeMap::new();
    for (list, length) in lengths(body) {
        for place in 0..length {
            let name = frame.names[list]
                .as_ref()
                .map(|name| format!("{name}[{}]", place + 1));
            slots.insert((list, place), frame.add(name));
        }
    }
    if slots.is_empty() {
        return;
    }
    body.change_parts(&mut |part| {
        if let Operation::Part(..) = part.operation
            && let Some(&slot) = item_of(part).and_then(|item| slots.get(&item))
        {
            part.operation = Operation::Local(slot);
        }
    });
    body.change_statements(&mut |statements, _| {
        for statement in std::mem::take(statements) {
            match &statement.action {
                Action::Set(list, value)
                    if slots.contains_key(&(*list, 0))
                        && let Some(items) = written_items(*list, value) =>
                {
                    let own = |(place, value): (usize, &Expression)| {
                        (slots[&(*list, place)], as_part(value.clone()))
                    };
                    frame.set_together(items.into_iter().map(own).collect(), statements);
                }
                _ => statements.push(statement),
            }
        }
    });
}
