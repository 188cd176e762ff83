//! Walking the parts of a plan.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::{Action, Expression, FunctionId, Item, Operation, Piece, Plan, Slot, Statement, Step};

type Few<T> = SmallVec<[T; 4]>;

/// Writes once what stands directly in a node, for both reading and changing it.
macro_rules! children {
    ($bodies:ident, $expressions:ident, $parts:ident, $iter:ident $(, $mutable:tt)?) => {
        impl Action {
            /// The lists of statements that stand directly in it.
            pub fn $bodies(&$($mutable)? self) -> Few<&$($mutable)? Vec<Statement>> {
                match self {
                    Action::Set(..) | Action::Given(_) => Few::new(),
                    Action::Branch(arms, otherwise) => {
                        arms.$iter().map(|(_, body)| body).chain([otherwise]).collect()
                    }
                    Action::Scope(body) | Action::For { body, .. } => smallvec![body],
                    Action::Loop { before, after, .. } => smallvec![before, after],
                }
            }

            /// The expressions that stand directly in it.
            pub fn $expressions(&$($mutable)? self) -> Few<&$($mutable)? Expression> {
                match self {
                    Action::Set(_, one)
                    | Action::Given(one)
                    | Action::For { list: one, .. }
                    | Action::Loop { until: one, .. } => smallvec![one],
                    Action::Branch(arms, _) => arms.$iter().map(|(condition, _)| condition).collect(),
                    Action::Scope(_) => Few::new(),
                }
            }
        }

        impl Expression {
            /// The expressions that stand directly in it. Of a block, that is its result.
            pub fn $parts(&$($mutable)? self) -> Few<&$($mutable)? Expression> {
                use Operation::*;
                fn index(step: &$($mutable)? Step) -> Option<&$($mutable)? Expression> {
                    if let Step::Index(index) = step { Some(index) } else { None }
                }
                let mut parts: Few<&$($mutable)? Expression> = Few::new();
                match &$($mutable)? self.operation {
                    Nothing | Whole(_) | Number(_) | Truth(_) | Label(_) | Local(_) | Closure(..) => {}
                    Plain(one) | Negate(one) | Not(one) | Die(one) | Block(_, one) => parts.push(one),
                    Call(_, all) | Builtin(_, all) | And(all) | Or(all) => parts.extend(all),
                    Record(fields) => parts.extend(fields.$iter().map(|(_, value)| value)),
                    Text(pieces) => {
                        for piece in pieces {
                            if let Piece::Value(value) = piece {
                                parts.push(value);
                            }
                        }
                    }
                    Apply(callee, arguments) => {
                        parts.push(callee);
                        parts.extend(arguments);
                    }
                    Operators(first, rest) => {
                        parts.push(first);
                        parts.extend(rest.$iter().map(|(_, operand)| operand));
                    }
                    List(entries) | Faces(entries) => {
                        for entry in entries {
                            parts.push(&$($mutable)? entry.value);
                            parts.extend(&$($mutable)? entry.weight);
                        }
                    }
                    Part(whole, step) => {
                        parts.push(whole);
                        parts.extend(index(step));
                    }
                    With(whole, step, value) => {
                        parts.push(whole);
                        parts.extend(index(step));
                        parts.push(value);
                    }
                    Pool { count, die, .. } => {
                        parts.push(count);
                        parts.push(die);
                    }
                    If(arms, otherwise) => {
                        parts.extend(arms.$iter().flat_map(|(condition, value)| [condition, value]));
                        parts.push(otherwise);
                    }
                    Match(subject, arms) => {
                        parts.push(subject);
                        for arm in arms {
                            parts.extend(arm.patterns.$iter().map(|(_, operand)| operand));
                            parts.push(&$($mutable)? arm.value);
                        }
                    }
                }
                parts
            }
        }
    };
}

children!(bodies, expressions, parts, iter);
children!(bodies_mut, expressions_mut, parts_mut, iter_mut, mut);

impl Action {
    /// Visits this statement and those nested in it, but not those inside expressions.
    pub fn walk(&self, visit: &mut dyn FnMut(&Action)) {
        visit(self);
        self.bodies()
            .into_iter()
            .flatten()
            .for_each(|statement| statement.action.walk(visit));
    }

    /// Lets the same be changed, the inner ones first.
    pub fn change(&mut self, change: &mut dyn FnMut(&mut Action)) {
        self.bodies_mut()
            .into_iter()
            .flatten()
            .for_each(|statement| statement.action.change(change));
        change(self);
    }
}

impl Expression {
    /// Visits each mention of a slot that reads it. To ask whether a tally is an amount, before adding
    /// to it, is no read of its own.
    pub fn each_slot_read(&self, visit: &mut dyn FnMut(Slot)) {
        let mut only_asked = 0;
        self.walk(&mut |part| match &part.operation {
            _ if let Some(tallies) = part.tallies_asked() => only_asked = tallies.len(),
            Operation::Local(_) if only_asked > 0 => only_asked -= 1,
            Operation::Local(slot) => visit(*slot),
            Operation::Closure(_, slots) => slots.iter().copied().for_each(&mut *visit),
            _ => {}
        });
    }

    /// Visits this expression and all those in it.
    pub fn walk(&self, visit: &mut dyn FnMut(&Expression)) {
        visit(self);
        if let Operation::Block(statements, _) = &self.operation {
            for statement in statements {
                statement.action.walk(&mut |action| {
                    action
                        .expressions()
                        .into_iter()
                        .for_each(|part| part.walk(visit))
                });
            }
        }
        self.parts().into_iter().for_each(|part| part.walk(visit));
    }

    /// Visits every statement in it.
    pub fn each_action(&self, visit: &mut dyn FnMut(&Action)) {
        self.walk(&mut |part| {
            if let Operation::Block(statements, _) = &part.operation {
                statements
                    .iter()
                    .for_each(|statement| statement.action.walk(visit));
            }
        });
    }

    /// Visits each list of statements in it.
    pub fn each_statements(&self, visit: &mut dyn FnMut(&[Statement])) {
        self.walk(&mut |part| {
            if let Operation::Block(statements, _) = &part.operation {
                visit(statements);
            }
        });
        self.each_action(&mut |action| action.bodies().into_iter().for_each(|body| visit(body)));
    }

    /// Lets each expression in it be changed, the inner ones first, and then this one.
    pub fn change_parts(&mut self, change: &mut dyn FnMut(&mut Expression)) {
        if let Operation::Block(statements, _) = &mut self.operation {
            for statement in statements {
                statement.action.change(&mut |action| {
                    action
                        .expressions_mut()
                        .into_iter()
                        .for_each(|part| part.change_parts(change))
                });
            }
        }
        self.parts_mut()
            .into_iter()
            .for_each(|part| part.change_parts(change));
        change(self);
    }

    /// Lets each list of statements in it be changed, with the result that follows if it is a block's.
    pub fn change_statements(
        &mut self,
        change: &mut dyn FnMut(&mut Vec<Statement>, Option<&mut Expression>),
    ) {
        self.change_parts(&mut |part| {
            if let Operation::Block(statements, result) = &mut part.operation {
                for statement in statements.iter_mut() {
                    statement.action.change(&mut |action| {
                        action
                            .bodies_mut()
                            .into_iter()
                            .for_each(|body| change(body, None))
                    });
                }
                change(statements, Some(result));
            }
        });
    }

    /// Lets each mention of a slot be changed, saying whether it sets the slot.
    pub fn change_slots(&mut self, change: &mut dyn FnMut(&mut Slot, bool)) {
        self.change_parts(&mut |part| match &mut part.operation {
            Operation::Local(slot) => change(slot, false),
            Operation::Closure(_, slots) => slots.iter_mut().for_each(|slot| change(slot, false)),
            Operation::Block(statements, _) => {
                for statement in statements {
                    statement.action.change(&mut |action| {
                        if let Action::Set(slot, _) | Action::For { slot, .. } = action {
                            change(slot, true);
                        }
                    });
                }
            }
            _ => {}
        });
    }

    /// Leaves `Nothing` in its place.
    pub fn take(&mut self) -> Expression {
        std::mem::replace(self, Expression::new(Operation::Nothing, self.span))
    }
}

impl Item {
    /// Visits the expressions that stand directly in it, or in the items in it.
    pub fn each_expression(&mut self, visit: &mut dyn FnMut(&mut Expression)) {
        match self {
            Item::Show { label, value, .. } => [label, value].into_iter().for_each(visit),
            Item::For {
                list: expression,
                body,
                ..
            }
            | Item::Compare {
                label: expression,
                body,
            } => {
                visit(expression);
                body.iter_mut().for_each(|item| item.each_expression(visit));
            }
            Item::Table {
                label, axes, cell, ..
            } => axes
                .iter_mut()
                .map(|(_, list)| list)
                .chain([label, cell])
                .for_each(visit),
            Item::Check(condition) => visit(condition),
        }
    }
}

impl Plan {
    /// The functions that the outputs can reach, each as a rule before those that use it.
    pub fn used_functions(&mut self) -> Vec<FunctionId> {
        let mut used = IndexSet::<FunctionId, FxBuildHasher>::default();
        let note = |expression: &Expression, used: &mut IndexSet<_, _>| {
            expression.walk(&mut |part| {
                if let Operation::Call(function, _) | Operation::Closure(function, _) =
                    part.operation
                {
                    used.insert(function);
                }
            });
        };
        for item in &mut self.items {
            item.each_expression(&mut |expression| note(expression, &mut used));
        }
        let mut next = 0;
        while let Some(&function) = used.get_index(next) {
            used.extend(self.functions[function].as_loop);
            note(&self.functions[function].body, &mut used);
            next += 1;
        }
        used.into_iter().rev().collect()
    }
}
