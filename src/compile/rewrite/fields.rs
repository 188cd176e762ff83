//! Rewords what is done to a whole record as something done to its fields, for `records` to find.

use std::collections::{BTreeMap, BTreeSet};

use super::{forward, frame::Frame, records::uses};
use crate::{
    compile::nodes::{self, after, local, set},
    plan::{Action, Expression, FieldId, Operation, Operator, Slot, Statement, Step},
};

pub fn expose(body: &mut Expression, frame: &mut Frame) {
    // The evaluator takes one field of a sum of records as a sum of numbers.
    let named = uses(body);
    let is_read_once = |slot| {
        named
            .get(&slot)
            .is_some_and(|uses| uses.whole_reads == 0 && uses.read_fields.len() == 1)
    };
    forward::values(body, |slot, value| {
        matches!(value.operation, Operation::Operators(..)) && is_read_once(slot)
    });
    body.change_parts(&mut |part| name_record(part, frame));
    add_by_field(body);
}

/// Names a record that is written in place and read at once, so that it too can be taken apart.
fn name_record(part: &mut Expression, frame: &mut Frame) {
    let Operation::Part(record, step) = &mut part.operation else {
        return;
    };
    let Step::Field(field) = **step else { return };
    if record
        .written_fields()
        .is_some_and(|fields| fields.len() > 1)
    {
        let (mut inner, span) = (&mut **record, part.span);
        while let Operation::Block(..) = inner.operation {
            let Some(result) = inner.parts_mut().pop() else {
                return;
            };
            inner = result;
        }
        let slot = frame.add(None);
        let read = nodes::field(local(slot, span), field);
        *inner = after(vec![set(slot, inner.take(), span)], read, span);
        part.operation = record.take().operation;
    }
}

/// Writes `r += (a: x, b: y)` as `r = (a: r.a + x, b: r.b + y)`, where `r` can have no other field.
fn add_by_field(body: &mut Expression) {
    let mut fields: BTreeMap<Slot, Option<BTreeSet<FieldId>>> = BTreeMap::new();
    let written = |slot: Slot, value: &Expression| {
        let record = match value.binary() {
            Some((old, Operator::Add | Operator::Subtract, gain)) if old.local() == Some(slot) => {
                gain
            }
            _ => value,
        };
        let Operation::Record(written) = &record.operation else {
            return None;
        };
        // In a record, adding 0 leaves a label as it is.
        let is_odd = |(_, part): &(_, Expression)| {
            matches!(
                part.operation,
                Operation::Label(_) | Operation::Text(_) | Operation::List(_)
            )
        };
        (!written.iter().any(is_odd)).then(|| {
            written
                .iter()
                .map(|&(field, _)| field)
                .collect::<BTreeSet<_>>()
        })
    };
    body.each_action(&mut |action| {
        if let Action::Set(slot, value) = action {
            let own = written(*slot, value);
            let known = fields.entry(*slot).or_insert_with(|| own.clone());
            *known = own.filter(|own| known.as_ref() == Some(own));
        }
    });
    let uses = uses(body);
    fields.retain(|slot, known| {
        known.is_some()
            && !uses[slot].captured
            && uses[slot].whole_reads == uses[slot].other_values as isize
    });
    body.change_statements(&mut |statements, _| {
        for Statement { action, .. } in statements {
            if let Action::Set(slot, value) = action
                && fields.contains_key(slot)
                && let Some((old, sign, gains)) = value.binary()
                && let Operation::Record(gains) = &gains.operation
            {
                let add = |(id, gain): &(FieldId, Expression)| {
                    (
                        *id,
                        nodes::binary(
                            nodes::field(old.clone(), *id),
                            sign,
                            gain.clone(),
                            gain.span,
                        ),
                    )
                };
                value.operation = Operation::Record(gains.iter().map(add).collect());
            }
        }
    });
}
