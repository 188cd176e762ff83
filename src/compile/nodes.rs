//! Short ways to write the commonest nodes of a plan.

use indexmap::IndexSet;

use crate::{
    plan::{
        Action, Builtin, Expression, FieldId, Operation, Operator, Slot, SlotName, Statement, Step,
    },
    source::Span,
};

pub fn local(slot: Slot, span: Span) -> Expression {
    Expression::new(Operation::Local(slot), span)
}

pub fn whole(number: i64, span: Span) -> Expression {
    Expression::new(Operation::Whole(number), span)
}

pub fn binary(left: Expression, operator: Operator, right: Expression, span: Span) -> Expression {
    let operation = Operation::Operators(Box::new(left), vec![(operator, right)]);
    Expression::new(operation, span)
}

pub fn builtin(builtin: Builtin, arguments: Vec<Expression>, span: Span) -> Expression {
    Expression::new(Operation::Builtin(builtin, arguments), span)
}

pub fn field(record: Expression, field: FieldId) -> Expression {
    let span = record.span;
    Expression::new(
        Operation::Part(Box::new(record), Box::new(Step::Field(field))),
        span,
    )
}

pub fn item(list: Expression, place: i64) -> Expression {
    let span = list.span;
    let step = Step::Index(whole(place, span));
    Expression::new(Operation::Part(Box::new(list), Box::new(step)), span)
}

pub fn set(slot: Slot, value: Expression, span: Span) -> Statement {
    Statement::new(Action::Set(slot, value), span)
}

/// A value with the statements that lead up to it.
pub fn after(statements: Vec<Statement>, value: Expression, span: Span) -> Expression {
    if statements.is_empty() {
        return value;
    }
    Expression::new(Operation::Block(statements, Box::new(value)), span)
}

pub fn holds_number(slot: Slot, number: i64, span: Span) -> Expression {
    binary(
        local(slot, span),
        Operator::Equal,
        whole(number, span),
        span,
    )
}

pub fn not(condition: Expression) -> Expression {
    let span = condition.span;
    Expression::new(Operation::Not(Box::new(condition)), span)
}

pub fn select(condition: Expression, then: Expression, otherwise: Expression) -> Expression {
    let span = condition.span;
    Expression::new(
        Operation::If(vec![(condition, then)], Box::new(otherwise)),
        span,
    )
}

pub fn is_above_zero(number: Expression) -> Expression {
    let span = number.span;
    binary(number, Operator::Greater, whole(0, span), span)
}

pub fn either(condition: Expression, then: Vec<Statement>, otherwise: Vec<Statement>) -> Statement {
    let span = condition.span;
    Statement::new(Action::Branch(vec![(condition, then)], otherwise), span)
}

pub fn only_if(condition: Expression, statements: Vec<Statement>) -> Statement {
    either(condition, statements, Vec::new())
}

/// Runs the body whose number, counted from 1, a slot holds.
pub fn by_number(
    slot: Slot,
    mut bodies: Vec<(Span, Vec<Statement>)>,
    span: Span,
) -> Vec<Statement> {
    let otherwise = bodies.pop().map(|(_, last)| last).unwrap_or_default();
    if bodies.is_empty() {
        return otherwise;
    }
    let arms = (1..)
        .zip(bodies)
        .map(|(number, (span, body))| (holds_number(slot, number, span), body));
    vec![Statement::new(
        Action::Branch(arms.collect(), otherwise),
        span,
    )]
}

/// The sign that a term has outside brackets with this sign.
pub fn times_sign(outer: Operator, inner: Operator) -> Operator {
    if inner == outer {
        Operator::Add
    } else {
        Operator::Subtract
    }
}

/// The terms of a sum with their signs, and without its brackets. Anything else is one term.
pub fn terms(expression: Expression) -> Vec<(Operator, Expression)> {
    let is_sum = expression.is_sum();
    match expression.operation {
        Operation::Operators(first, rest) if is_sum => {
            let signed = |(outer, term)| {
                terms(term)
                    .into_iter()
                    .map(move |(inner, term)| (times_sign(outer, inner), term))
            };
            [(Operator::Add, *first)]
                .into_iter()
                .chain(rest)
                .flat_map(signed)
                .collect()
        }
        _ => vec![(Operator::Add, expression)],
    }
}

pub fn sum(first: Expression, rest: Vec<(Operator, Expression)>) -> Expression {
    let Some((_, last)) = rest.last() else {
        return first;
    };
    let span = first.span.to(last.span);
    Expression::new(Operation::Operators(Box::new(first), rest), span)
}

/// Renumbers an expression's slots for a function of its own. Gives the slots that it must be handed,
/// which are `first` and then those that it reads and does not set, and the names of all its new ones.
pub fn own_frame(
    body: &mut Expression,
    first: &[Slot],
    names: &[SlotName],
) -> (Vec<Slot>, Vec<SlotName>) {
    let (mut own, mut slots) = (
        IndexSet::new(),
        IndexSet::<Slot>::from_iter(first.iter().copied()),
    );
    body.change_slots(&mut |&mut slot, is_set| {
        if is_set { &mut own } else { &mut slots }.extend([slot])
    });
    slots.retain(|slot| !own.contains(slot));
    let inputs = slots.iter().copied().collect();
    body.change_slots(&mut |slot, _| *slot = slots.insert_full(*slot).0);
    (
        inputs,
        slots.iter().map(|&slot| names[slot].clone()).collect(),
    )
}
