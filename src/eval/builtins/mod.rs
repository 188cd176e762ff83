//! What the built-in functions do. They are declared in [`crate::plan::builtin`].

mod lists;
mod numbers;
mod pools;
mod rerolls;
mod rolled;

use super::{
    evaluator::Evaluator,
    memo::Site,
    pool::{Mapping, are_amounts, are_worth_a_sweep},
    stop::Result,
    value::{Odds, Operands, Value},
};
use crate::{
    diagnostic::Diagnostic,
    plan::{Builtin, Expression},
    source::Span,
};

impl Evaluator<'_> {
    #[inline(never)]
    pub fn call_builtin(
        &self,
        builtin: Builtin,
        arguments: &[Expression],
        frame: &[Value],
        span: Span,
    ) -> Result<Odds> {
        use Builtin::*;
        let mut operands = Operands::new();
        for (place, argument) in arguments.iter().enumerate() {
            let stays_pool = builtin.takes_pool(place, arguments.len());
            operands.push(if stays_pool {
                self.evaluate(argument, frame)?
            } else {
                self.plain(argument, frame)?
            });
        }
        let each = |next: &dyn Fn(&[Value]) -> Result<Odds>| {
            self.bind_operands(&operands, arguments.iter(), next)
        };
        // These see whole distributions, and so need not go outcome by outcome.
        let result = match builtin {
            Pool => self.pool(&operands, frame),
            Max | Min if operands.len() > 1 => operands[1..]
                .iter()
                .try_fold(operands[0].clone(), |so_far, next| {
                    self.combine_extreme(builtin == Max, &so_far, next)
                }),
            Amounts => Ok(Value::Truth(are_amounts(&operands)).into()),
            Sum => self.totals(&operands[0], true),
            Size => self.counted(each(&|values| self.size(&values[0]))?),
            Count => self.counted(each(&|values| {
                self.marks(&values[0], Mapping::Passes, &values[1])
            })?),
            Filled => self.at_most_one(each(&|values| self.size(&values[0]))?),
            Any => self.some_marked(
                each(&|values| self.marks(&values[0], Mapping::Passes, &values[1]))?,
                true,
            ),
            All => self.some_marked(
                each(&|values| self.marks(&values[0], Mapping::Fails, &values[1]))?,
                false,
            ),
            Flip => self.rolled(each(&|values| self.flip(&values[0]))?, span),
            Draw => each(&|values| self.draw(&values[0], &values[1], span)),
            _ => each(&|values| self.builtin(builtin, values)),
        };
        self.place_notes(span);
        result
    }

    /// Applies a built-in to one outcome of each argument.
    fn builtin(&self, builtin: Builtin, values: &[Value]) -> Result<Odds> {
        use Builtin::*;
        let remembered = |compute: &dyn Fn() -> Result<Odds>| {
            self.remember(Site::Builtin(builtin), values, compute)
        };
        match builtin {
            Abs | Floor | Ceil | Round | Sqrt | Ln | Log2 | Exp => {
                self.of_number(builtin, &values[0]).map(Odds::Sure)
            }
            Clamp => self
                .clamp(&values[0], &values[1], &values[2])
                .map(Odds::Sure),
            Join | Reverse => self.of_lists(builtin, values).map(Odds::Sure),
            Position => self.position(&values[0], &values[1]),
            Keep => self.map_members(&values[0], Mapping::Keep, &values[1]),
            Each => self.map_members(&values[0], Mapping::Each, &values[1]),
            Reroll => remembered(&|| self.reroll(&values[0], &values[1], &values[2])),
            RerollUntil => remembered(&|| self.reroll_until(&values[0], &values[1])),
            Explode => remembered(&|| self.explode(&values[0], &values[1], &values[2])),
            Mean | Variance | Sd | Chance | Median | Quantile | Outcomes => {
                remembered(&|| self.query(builtin, values).map(Odds::Sure))
            }
            Choose => self.choose(&values[0], &values[1]),
            Best => self.bind(&self.choose(&values[0], &values[1])?, |option| {
                self.apply(&values[1], std::slice::from_ref(option))
            }),
            Fail => Err(Diagnostic::new(match &values[0] {
                Value::Label(label) => label.text.clone(),
                other => self.spell(other),
            })
            .into()),
            Pack => self
                .checked(Value::list(values.iter().cloned()))
                .map(Odds::Sure),
            SweepMembers => self.sweep_members(values),
            Sweeps => Ok(Value::Truth(are_worth_a_sweep(values)).into()),
            SweepFaces => self.sweep_faces(values),
            Rounds => remembered(&|| self.rounds(values).map(Odds::Sure)),
            Last => Ok(match &values[0] {
                Value::Unrolled(pool) if pool.can_be_released() => pool.renamed(0),
                other => other.clone(),
            }
            .into()),
            Window => self.window(&values[0], &values[1]),
            Subsets | Fold | PairOff => remembered(&|| self.of_pool(builtin, values)),
            _ => self.of_pool(builtin, values),
        }
    }
}
