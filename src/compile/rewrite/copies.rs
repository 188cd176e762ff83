//! Drops a name that only stands for a variable, as after `let hp = hero.hp`.
//!
//! `hero.hp = hp - d6` is then seen to subtract from what it sets.

use super::frame::Mentions;
use crate::{
    compile::nodes::{after, whole},
    plan::{Action, Expression, Operation, Slot, Statement},
};

/// How many statements may follow the copy.
const FURTHEST: usize = 16;

pub fn remove(body: &mut Expression, is_variable: impl Fn(Slot) -> bool) {
    let mentions = Mentions::of(body);
    body.change_statements(&mut |statements, _| {
        for place in (statements.len().saturating_sub(FURTHEST)..statements.len()).rev() {
            let Action::Set(copy, value) = &statements[place].action else {
                continue;
            };
            let Some(original) = value.local().filter(|&slot| is_variable(slot)) else {
                continue;
            };
            let (copy, span, later) = (*copy, value.span, &statements[place + 1..]);
            if mentions.writes(copy) != 1
                || fresh_reads(later, [copy, original], &mut true) != mentions.reads(copy)
            {
                continue;
            }
            let mut later = after(statements.split_off(place + 1), whole(0, span), span);
            later.change_slots(&mut |slot, _| *slot = if *slot == copy { original } else { *slot });
            statements.pop();
            if let Operation::Block(later, _) = later.operation {
                statements.extend(later);
            }
        }
    });
}

/// How many reads of the copy are sure to come before the original changes.
fn fresh_reads(
    statements: &[Statement],
    slots @ [copy, original]: [Slot; 2],
    is_fresh: &mut bool,
) -> usize {
    let mut reads = 0;
    for Statement { action, .. } in statements {
        if !*is_fresh || !matches!(action, Action::Set(..) | Action::Branch(..)) {
            *is_fresh = false;
            break;
        }
        for expression in action.expressions() {
            expression.each_slot_read(&mut |slot| reads += usize::from(slot == copy));
        }
        *is_fresh = !matches!(action, Action::Set(slot, _) if *slot == original);
        for body in action.bodies() {
            let mut stays_fresh = true;
            reads += fresh_reads(body, slots, &mut stays_fresh);
            *is_fresh &= stays_fresh;
        }
    }
    reads
}
