//! A loop that only adds something up over the dice of a pool needs no list of the rolls.
//!
//! Over `sorted(pool)` it becomes `sum(each(pool, …))`. So does one that reads `sorted(pool)[i]`
//! for a range of places, and one that reads two pools in that way becomes `sum(pair_off(…))`.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{
    asking::{counted_members, reads_place},
    frame::{Frame, Mentions},
    rounds::{Round, Surroundings, add_gain, function_of, named, unless_empty},
};
use crate::{
    compile::nodes::{after, binary, builtin, field, local, set, whole},
    plan::{Action, Builtin, Expression, FieldId, Function, Operation, Slot, Statement},
};

pub fn sum_up(
    body: &mut Expression,
    frame: &mut Frame,
    functions: &mut Vec<Function>,
    fields: &mut Vec<String>,
) {
    let Some(around) = Surroundings::of(body) else {
        return;
    };
    let mut summer = Summer {
        around,
        frame,
        functions,
        fields,
    };
    body.change_statements(&mut |statements, _| {
        for mut statement in std::mem::take(statements) {
            if summer.statement(&mut statement, statements).is_none() {
                statements.push(statement);
            }
        }
    });
}

struct Summer<'s, 'f> {
    around: Surroundings,
    frame: &'s mut Frame<'f>,
    functions: &'s mut Vec<Function>,
    fields: &'s mut Vec<String>,
}

impl Summer<'_, '_> {
    /// `None` if the statement is no such loop.
    fn statement(&mut self, statement: &mut Statement, out: &mut Vec<Statement>) -> Option<()> {
        let span = statement.span;
        let Action::For { slot, list, body } = &mut statement.action else {
            return None;
        };
        let mut round = is_flat(body)
            .then(|| Round::of(body, &self.around))?
            .filter(Round::only_adds)
            .filter(|round| counted_members(list, &round.body, *slot, self.functions).is_none())?;
        if let Some(members) = self.around.members(list) {
            // `each` would keep the order of a sorted list, which takes listing it.
            let pool = match list.operation {
                Operation::Builtin(Builtin::Sorted, _) => members.clone(),
                _ => builtin(Builtin::Pool, vec![members.clone()], list.span),
            };
            let tallies = round.changes.keys().copied().collect_vec();
            let quick = match total(&round, *slot, list) {
                Some(total) => vec![total],
                None => self.add_up(round, &[*slot], vec![pool]),
            };
            out.extend(self.for_amounts(&tallies, quick, statement));
            return Some(());
        }
        let pools = self.pools_by_place(&mut round, *slot)?;
        let (places, mut windows) = (named(list, self.frame, out), Vec::new());
        for &(pool, window) in &pools {
            let arguments = vec![local(pool, span), local(places, span)];
            out.push(set(window, builtin(Builtin::Window, arguments, span), span));
            windows.push(window);
        }
        let pools = windows.iter().map(|&window| local(window, span)).collect();
        let tallies = round.changes.keys().copied().collect_vec();
        let quick = match windows[..] {
            [window] if let Some(total) = total(&round, window, &local(window, span)) => {
                vec![total]
            }
            _ => self.add_up(round, &windows, pools),
        };
        let quick = self.for_amounts(&tallies, quick, statement);
        out.push(unless_empty(&windows, statement.clone(), quick));
        Some(())
    }

    /// Runs `quick` if the tallies hold amounts, and otherwise the loop as it was written.
    fn for_amounts(
        &mut self,
        tallies: &[Slot],
        quick: Vec<Statement>,
        written: &Statement,
    ) -> Vec<Statement> {
        let span = written.span;
        let doubtful = tallies
            .iter()
            .filter(|&&tally| !self.around.is_amount(tally));
        let doubtful = doubtful.map(|&tally| local(tally, span)).collect_vec();
        if doubtful.is_empty() {
            return quick;
        }
        let suits = self.frame.add(None);
        let choice = Action::Branch(vec![(local(suits, span), quick)], vec![written.clone()]);
        vec![
            set(suits, builtin(Builtin::Amounts, doubtful, span), span),
            Statement::new(choice, span),
        ]
    }

    /// The one or two pools, if a round reads its item only as a place in them. Each comes with a
    /// new slot, which the round then reads for the member at that place.
    fn pools_by_place(&mut self, round: &mut Round, item: Slot) -> Option<Vec<(Slot, Slot)>> {
        let pool_at_place =
            |part: &Expression| self.around.members(reads_place(part, item)?)?.local();
        let mut reads = Vec::new();
        round
            .body
            .walk(&mut |part| reads.extend(pool_at_place(part)));
        let (inside, pools) = (
            Mentions::of(&round.body),
            IndexSet::<Slot>::from_iter(reads.clone()),
        );
        if !(1..=2).contains(&pools.len())
            || !self.frame.has_room()
            || inside.reads(item) != reads.len()
            || pools.iter().any(|&pool| inside.writes(pool) > 0)
        {
            return None;
        }
        let slots: Vec<Slot> = pools.iter().map(|_| self.frame.add(None)).collect();
        round.body.change_parts(&mut |part| {
            if let Some(place) = pool_at_place(part).and_then(|pool| pools.get_index_of(&pool)) {
                part.operation = Operation::Local(slots[place]);
            }
        });
        Some(pools.into_iter().zip(slots).collect())
    }

    /// Adds what the round gains over the members of a pool, or the pairs of two.
    fn add_up(
        &mut self,
        round: Round,
        members: &[Slot],
        mut pools: Vec<Expression>,
    ) -> Vec<Statement> {
        let (span, tallies) = (round.body.span, round.wanted(&self.around));
        // Several tallies are added as the fields of one record.
        let first_field = self.fields.len() as FieldId;
        let gain = match tallies[..] {
            [tally] => local(tally, span),
            _ => {
                let name = |&tally: &Slot| self.frame.names[tally].clone().unwrap_or_default();
                self.fields.extend(tallies.iter().map(name));
                let values = tallies.iter().map(|&tally| local(tally, span));
                Expression::new(
                    Operation::Record((first_field..).zip(values).collect()),
                    span,
                )
            }
        };
        let zeros = round
            .changes
            .keys()
            .map(|&tally| set(tally, whole(0, span), span));
        let mut statements: Vec<Statement> = zeros.collect();
        statements.extend(round.into_statements());
        let gain = function_of(
            members,
            after(statements, gain, span),
            self.frame,
            self.functions,
        );
        let over = if pools.len() == 1 {
            Builtin::Each
        } else {
            Builtin::PairOff
        };
        let at = pools[0].span;
        pools.push(gain);
        let gains = builtin(Builtin::Sum, vec![builtin(over, pools, at)], span);
        if let [tally] = tallies[..] {
            return vec![add_gain(tally, gains)];
        }
        let named = self.frame.add(None);
        let add = |(&tally, id)| add_gain(tally, field(local(named, span), id));
        let additions = tallies.iter().zip(first_field..).map(add);
        [set(named, gains, span)]
            .into_iter()
            .chain(additions)
            .collect()
    }
}

/// For a round that adds just the member. A plain total needs no function, so it stays exact where
/// members have no upper end.
fn total(round: &Round, member: Slot, members: &Expression) -> Option<Statement> {
    let (value, (&tally, _)) = (round.only_value()?, round.changes.first()?);
    let (old, sign, gain) = value.binary()?;
    let total = builtin(Builtin::Sum, vec![members.clone()], members.span);
    ([old.local(), gain.local()] == [Some(tally), Some(member)]).then(|| {
        set(
            tally,
            binary(old.clone(), sign, total, value.span),
            value.span,
        )
    })
}

/// Whether statements hold no loop, at any depth, and no `given` among themselves.
fn is_flat(statements: &[Statement]) -> bool {
    let mut is_flat = true;
    for statement in statements {
        statement.action.walk(&mut |action| {
            is_flat &= matches!(action, Action::Set(..) | Action::Branch(..));
            for expression in action.expressions() {
                expression
                    .each_action(&mut |inner| is_flat &= !matches!(inner, Action::For { .. }));
            }
        });
    }
    is_flat
}
