//! A loop that does what a recursive function does. It is solved exactly where the calls go round in
//! a circle, and is often quicker where they do not.
//!
//! The function must call itself only at its ends, and at most add something to what it gets back.

use super::{
    frame::{Frame, Mentions, holds},
    kinds::{Kind, Kinds},
    tails::into_statements,
};
use crate::{
    compile::nodes::{after, binary, builtin, local, select, set, sum, terms, whole},
    plan::{
        Action, Builtin, Expression, Function, FunctionId, Operation, Operator, Slot, Statement,
    },
    source::Span,
};

pub fn as_loop(id: FunctionId, function: &Function) -> Option<Function> {
    let recurses = |expression: &Expression| holds(expression, |part| is_call(part, id));
    if !recurses(&function.body) {
        return None;
    }
    let mut names = function.slots.clone();
    let mut frame = Frame {
        names: &mut names,
        parameters: function.parameters,
    };
    let rounds = Rounds {
        id,
        result: frame.add(None),
        adds: holds(&function.body, |part| part.is_sum() && recurses(part)),
        span: function.body.span,
    };
    let counted = rounds.counted(&function.body, &mut frame);
    let is_counted = counted.is_some();
    let body = counted.unwrap_or_else(|| rounds.open_ended(&function.body, &mut frame));
    // A loop would list the rolls of a pool that it hands on or gives, where a call keeps it whole.
    let singles = Kinds::of(&body, Kind::Single, []);
    let is_quicker = (is_counted || !rounds.adds)
        && (0..function.parameters)
            .chain([rounds.result])
            .all(|slot| singles.has_slot(slot));
    (!recurses(&body)).then(|| Function {
        is_quicker,
        ..Function::new(function.span, function.parameters, names, body)
    })
}

fn is_call(part: &Expression, id: FunctionId) -> bool {
    matches!(part.operation, Operation::Call(callee, _) if callee == id)
}

struct Rounds {
    id: FunctionId,
    result: Slot,
    /// Some call adds to what it gets back, so the result is a tally.
    adds: bool,
    span: Span,
}

impl Rounds {
    fn open_ended(&self, body: &Expression, frame: &mut Frame) -> Expression {
        let (done, span) = (frame.add(None), self.span);
        let truth = |truth| set(done, Expression::new(Operation::Truth(truth), span), span);
        let mut round = vec![truth(false)];
        into_statements(
            body.clone(),
            frame,
            &mut round,
            &mut |value, frame, out| match self.next_call(&value, out) {
                Some(arguments) => frame.set_together(arguments, out),
                None => out.extend([self.give(value), truth(true)]),
            },
        );
        let action = Action::Loop {
            before: round,
            until: local(done, span),
            after: Vec::new(),
        };
        self.around(vec![Statement::new(action, span)])
    }

    /// A `for`, if all that ends the recursion is a parameter that counts down to 0.
    fn counted(&self, body: &Expression, frame: &mut Frame) -> Option<Expression> {
        let (Operation::If(arms, step), span) = (&body.operation, self.span) else {
            return None;
        };
        let [(test, base)] = &arms[..] else {
            return None;
        };
        let is_with = |part: &Expression, wanted: &[Operator], number: i64| {
            let (name, operator, other) = part.binary()?;
            let suits = wanted.contains(&operator)
                && matches!(other.operation, Operation::Whole(own) if own == number);
            name.local().filter(|_| suits)
        };
        let counter = is_with(test, &[Operator::Equal, Operator::LessOrEqual], 0)?;
        let (mut round, mut calls) = (Vec::new(), 0);
        let (mut counts_down, mut always_adds) = (true, true);
        into_statements(
            Expression::clone(step),
            frame,
            &mut round,
            &mut |value, frame, out| {
                let mut arguments = self.next_call(&value, out).unwrap_or_default();
                let passed = arguments
                    .extract_if(.., |(slot, _)| *slot == counter)
                    .last();
                counts_down &= passed.is_some_and(|(_, passed)| {
                    is_with(&passed, &[Operator::Subtract], 1) == Some(counter)
                });
                always_adds &= value.is_sum();
                calls += 1;
                frame.set_together(arguments, out);
            },
        );
        // Where a round adds nothing, the base must come out as it is.
        let base_is_amount = || Kinds::of(body, Kind::Amount, 0..frame.parameters).has(base);
        if !counts_down
            || self.adds && !always_adds && !base_is_amount()
            || Mentions::of(body).reads(counter) != calls + 1
        {
            return None;
        }
        let with_one = |operator| binary(whole(1, span), operator, local(counter, span), span);
        let action = Action::For {
            slot: frame.add(None),
            list: with_one(Operator::Range),
            body: round,
        };
        let rounds = self.around(vec![Statement::new(action, span), self.give(base.clone())]);
        // An error here leaves the call to the recursion.
        let declined = builtin(Builtin::Fail, vec![whole(0, span)], span);
        Some(select(with_one(Operator::LessOrEqual), rounds, declined))
    }

    /// If a value is a call of the function, perhaps with something added: adds that to the result,
    /// and gives each parameter's next value.
    fn next_call(
        &self,
        value: &Expression,
        out: &mut Vec<Statement>,
    ) -> Option<Vec<(Slot, Expression)>> {
        let mut others = terms(value.clone());
        let place = (others.iter())
            .position(|(sign, term)| *sign == Operator::Add && is_call(term, self.id))?;
        let (_, mut call) = others.remove(place);
        out.extend((!others.is_empty()).then(|| self.give(sum(whole(0, self.span), others))));
        Some(
            call.parts_mut()
                .into_iter()
                .map(Expression::take)
                .enumerate()
                .collect(),
        )
    }

    fn give(&self, value: Expression) -> Statement {
        let (result, span) = (self.result, self.span);
        match self.adds {
            true => set(
                result,
                binary(local(result, span), Operator::Add, value, span),
                span,
            ),
            false => set(result, value, span),
        }
    }

    fn around(&self, mut statements: Vec<Statement>) -> Expression {
        statements.insert(0, set(self.result, whole(0, self.span), self.span));
        after(statements, local(self.result, self.span), self.span)
    }
}
