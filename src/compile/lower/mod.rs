//! Writes the plan of a program whose names are resolved.
//!
//! Two things change shape on the way. Whatever is run later or anew (a function value, a die)
//! becomes a function of its own, which copies the locals that it reads. And whatever changes an
//! outer `var` in the middle of an expression is moved out in front of it, as statements, so that
//! the expressions of the plan stay independent of one another.

mod call;
mod choices;
mod control;
mod dice;
mod expression;
mod item;

mod statement;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    names::{Binding, LocalId, Names},
    nodes::{local, set},
    program::Global,
    spelling::Spellings,
    style::Styles,
    tree,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    plan::{Expression, Function, FunctionId, Operation, Plan, Slot, SlotName, Statement},
    source::Span,
    syntax::ast,
};

/// How many names and temporaries one function may have. Tracking which are still needed takes
/// time that grows as the square of this.
const MOST_SLOTS: usize = 2_000;

pub fn lower<'a>(names: &'a Names<'a>) -> Result<Plan> {
    let program = names.program;
    let mut lowerer = Lowerer {
        names,
        spellings: Spellings::of(program),
        styles: Styles::new(names),
        functions: Vec::new(),
        frame: Frame::default(),
        detached: FxHashMap::default(),
    };
    for global in &program.globals {
        lowerer.reserve(Some(global.name.text.clone()), global.body.span);
    }
    for global in &program.globals {
        lowerer.reserve_defaults(global);
    }
    for (id, global) in program.globals.iter().enumerate() {
        lowerer.global(id, global)?;
    }
    let mut items = lowerer.param_checks()?;
    items.extend(lowerer.items(program.outputs.iter().copied(), &[])?);
    let owned = |texts: IndexSet<&str, _>| texts.into_iter().map(str::to_owned).collect();
    Ok(Plan {
        functions: lowerer.functions,
        items,
        slots: lowerer.frame.slots,
        labels: owned(lowerer.spellings.labels),
        fields: owned(lowerer.spellings.fields),
    })
}

/// The slots of the function that is being written.
#[derive(Default)]
struct Frame {
    slots: Vec<SlotName>,
    of_local: FxHashMap<LocalId, Slot>,
}

impl Frame {
    fn check_size(&self, span: Span) -> Result<()> {
        if self.slots.len() <= MOST_SLOTS {
            return Ok(());
        }
        let message = format!(
            "This goes past the limit of {MOST_SLOTS} names and working values in one function, \
             or in all of a script's outputs."
        );
        Err(Diagnostic::new(message)
            .help("Move some of it into a function of its own, or keep the values in a list.")
            .at(span))
    }
}

struct Lowerer<'a> {
    names: &'a Names<'a>,
    spellings: Spellings<'a>,
    styles: Styles<'a>,
    functions: Vec<Function>,
    frame: Frame,
    /// Functions with no parameters that stand for a parameter's default, or for a `let` or `die`
    /// among top-level statements, each with the locals that it captures.
    detached: FxHashMap<LocalId, (FunctionId, Vec<LocalId>)>,
}

/// Where statements go that must run before the expression at hand.
type Before = Vec<Statement>;

impl<'a> Lowerer<'a> {
    fn global(&mut self, id: FunctionId, global: &Global<'a>) -> Result<()> {
        self.defaults(global)?;
        self.fill(id, global.parameters.len(), |this| {
            for parameter in global.parameters {
                this.declare(&parameter.name);
            }
            this.pure(global.body)
        })
    }

    /// Gives a function its id before its body is known.
    fn reserve(&mut self, name: Option<String>, span: Span) -> FunctionId {
        self.functions.push(Function {
            costly: true,
            name,
            ..Function::new(
                span,
                0,
                Vec::new(),
                Expression::new(Operation::Nothing, span),
            )
        });
        self.functions.len() - 1
    }

    /// Writes a function's body in a frame of its own. `body` first declares the parameters.
    fn fill(
        &mut self,
        id: FunctionId,
        parameters: usize,
        body: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<()> {
        let outer = std::mem::take(&mut self.frame);
        let body = body(self)?;
        self.frame.check_size(body.span)?;
        let function = &mut self.functions[id];
        function.slots = std::mem::replace(&mut self.frame, outer).slots;
        function.parameters = parameters;
        function.body = body;
        Ok(())
    }

    /// Writes a function that captures these locals. A parameter with no name is a temporary.
    fn fill_closure(
        &mut self,
        id: FunctionId,
        parameters: &[Option<&ast::Name>],
        captures: &[LocalId],
        body: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<()> {
        self.functions[id].captures = captures.len();
        self.fill(id, parameters.len(), |this| {
            for parameter in parameters {
                match parameter {
                    Some(name) => this.declare(name),
                    None => this.temporary(),
                };
            }
            for &local in captures {
                this.place(local);
            }
            body(this)
        })
    }

    /// Makes a function value, whose body reads no locals but those that `reads` mention.
    fn closure(
        &mut self,
        span: Span,
        parameters: &[Option<&ast::Name>],
        reads: &[&'a ast::Expression],
        body: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let (id, captures) = (self.reserve(None, span), self.captures(reads));
        self.fill_closure(id, parameters, &captures, body)?;
        Ok(self.closure_over(id, &captures, span))
    }

    fn closure_over(&self, id: FunctionId, captures: &[LocalId], span: Span) -> Expression {
        let slots = captures.iter().map(|local| self.frame.of_local[local]);
        Expression::new(Operation::Closure(id, slots.collect()), span)
    }

    /// The locals that some expressions name, in the order of the text.
    fn mentions(&self, expressions: &[&'a ast::Expression]) -> IndexSet<LocalId, FxBuildHasher> {
        let mut locals = IndexSet::default();
        for expression in expressions {
            tree::walk(expression, &mut |part| {
                if let Some(Binding::Local(id)) = self.names.binding(part) {
                    locals.insert(id);
                }
            });
        }
        locals
    }

    /// The locals of this frame that some expressions need.
    fn captures(&self, expressions: &[&'a ast::Expression]) -> Vec<LocalId> {
        let mut captures = IndexSet::with_hasher(FxBuildHasher);
        for id in self.mentions(expressions) {
            if self.frame.of_local.contains_key(&id) {
                captures.insert(id);
            } else if let Some((_, needed)) = self.detached.get(&id) {
                captures.extend(needed);
            }
        }
        captures.into_iter().collect()
    }

    fn declare(&mut self, name: &ast::Name) -> Slot {
        self.place(self.names.target(name))
    }

    /// Gives a local a slot in this frame.
    fn place(&mut self, local: LocalId) -> Slot {
        let slot = self.frame.slots.len();
        let name = &self.names.locals[local].name.text;
        self.frame.slots.push(Some(name.clone()));
        self.frame.of_local.insert(local, slot);
        slot
    }

    fn temporary(&mut self) -> Slot {
        self.frame.slots.push(None);
        self.frame.slots.len() - 1
    }

    /// Works a value out now, and gives what reads it later.
    fn save(&mut self, value: Expression, before: &mut Before) -> Expression {
        match &value.operation {
            Operation::Nothing
            | Operation::Whole(_)
            | Operation::Number(_)
            | Operation::Truth(_)
            | Operation::Label(_) => value,
            Operation::Closure(_, captures) if captures.is_empty() => value,
            _ => {
                let (slot, span) = (self.temporary(), value.span);
                before.push(set(slot, value, span));
                local(slot, span)
            }
        }
    }
}
