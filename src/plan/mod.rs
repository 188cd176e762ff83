//! The plan: a script with its names resolved and its sugar removed, ready to evaluate.
//!
//! An [`Expression`] stands for a distribution and changes no variable that it did not declare.
//! A [`Statement`] turns one distribution over a function's slots into another.

pub mod builtin;
pub mod declaration;
pub mod explain;
mod flow;

mod forms;
mod walk;

pub use builtin::Builtin;
pub use flow::{Demand, Fields, Flow, Memo, Reads, Shifts, Tally};

pub use crate::syntax::ast::Operator;
use crate::{number::Rational, output::Style, source::Span};

/// A local name or a temporary: an index into its function's frame. No two names share one.
pub type Slot = usize;
/// An index into [`Plan::functions`].
pub type FunctionId = usize;
/// An index into [`Plan::fields`].
pub type FieldId = u32;

#[derive(Debug, Default)]
pub struct Plan {
    pub functions: Vec<Function>,
    pub items: Vec<Item>,
    /// The frame in which the items' expressions run.
    pub slots: Vec<SlotName>,
    /// Every label without `{…}`, once each, in the order in which the text first spells them.
    pub labels: Vec<String>,
    /// Every record field, once each, in the order in which the text first spells them.
    pub fields: Vec<String>,
}

/// What the script calls a slot; `None` for a temporary.
pub type SlotName = Option<String>;

/// A `fn`, a function value, or, with no parameters, a die or a top-level `let`.
///
/// Whatever is rolled anew at each use (a `die` definition or argument, the right side of `of`)
/// is a function with no parameters, and each use calls it.
#[derive(Debug)]
pub struct Function {
    /// `None` unless the script names it at the top level.
    pub name: Option<String>,
    /// Its source text, which is how a label shows a die.
    pub span: Span,
    /// The first slots.
    pub parameters: usize,
    /// The slots after the parameters.
    pub captures: usize,
    pub slots: Vec<SlotName>,
    pub body: Expression,
    /// One for each parameter and capture.
    pub demands: Vec<Demand>,
    /// Its results are worth remembering.
    pub costly: bool,
    /// For the step of a fold: the part of its state that it only adds to.
    pub tally: Option<Tally>,
    /// For the step of a swept loop: how many items of its state, from the first, are read afterwards.
    pub results: Option<usize>,
    /// It is such a step, whose state is one variable that it never reads.
    pub overwrites: bool,
    /// The same rule as a loop, if it calls itself.
    pub as_loop: Option<FunctionId>,
    /// It is such a loop, and quicker for one call than the recursion is.
    pub is_quicker: bool,
}

impl Function {
    /// One that the script does not name, and that captures nothing.
    pub fn new(span: Span, parameters: usize, slots: Vec<SlotName>, body: Expression) -> Self {
        Self {
            name: None,
            span,
            parameters,
            captures: 0,
            slots,
            body,
            demands: Vec::new(),
            costly: false,
            tally: None,
            results: None,
            overwrites: false,
            as_loop: None,
            is_quicker: false,
        }
    }
}

/// A top-level statement that does something.
#[derive(Debug)]
pub enum Item {
    Show {
        label: Expression,
        value: Expression,
        style: Style,
    },
    For {
        slot: Slot,
        list: Expression,
        body: Vec<Item>,
    },
    Compare {
        label: Expression,
        body: Vec<Item>,
    },
    /// One or two axes, each a slot and its list. The second list does not read the first slot.
    Table {
        label: Expression,
        axes: Vec<(Slot, Expression)>,
        cell: Expression,
        style: Style,
    },
    Check(Expression),
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub operation: Operation,
    pub span: Span,
    /// Set if its result is worth remembering.
    pub memo: Option<Box<Memo>>,
    /// It is a little arithmetic on names, which most often rolls nothing and fits a machine word.
    pub simple: bool,
}

impl Expression {
    pub fn new(operation: Operation, span: Span) -> Self {
        Self {
            operation,
            span,
            memo: None,
            simple: false,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// An optional argument of a built-in that was left out, or the value of a function, block or
    /// branch that has none.
    Nothing,
    Whole(i64),
    /// Any number that is not a `Whole`.
    Number(Box<Rational>),
    Truth(bool),
    /// An index into [`Plan::labels`].
    Label(usize),
    /// A label with `{…}` in it, or one that is no outcome, such as an output's source text.
    Text(Vec<Piece>),
    Local(Slot),
    /// Makes a function value, which copies these slots into its captures.
    Closure(FunctionId, Vec<Slot>),
    /// Calls a function that captures nothing, with one argument for each parameter.
    Call(FunctionId, Vec<Expression>),
    /// Calls a function value. With no arguments, this is how a local `die` name is rolled.
    Apply(Box<Expression>, Vec<Expression>),
    /// One argument for each parameter, in order. A `die` parameter gets a function with no
    /// parameters; a last parameter that takes any number of arguments gets them all.
    Builtin(Builtin, Vec<Expression>),
    /// Applied from left to right.
    Operators(Box<Expression>, Vec<(Operator, Expression)>),
    /// A pool stands for its total.
    Plain(Box<Expression>),
    Negate(Box<Expression>),
    Not(Box<Expression>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    List(Vec<Entry>),
    Record(Vec<(FieldId, Expression)>),
    /// `value.field` or `value[index]`.
    Part(Box<Expression>, Box<Step>),
    /// The first value with one part replaced by the last.
    With(Box<Expression>, Box<Step>, Box<Expression>),
    /// `d6`, `d(n)` and `d(list)`.
    Die(Box<Expression>),
    /// `d[…]`.
    Faces(Vec<Entry>),
    /// `count` rolls of `die`, a function with no parameters. If it `explodes`, each top face adds
    /// a die to the pool.
    Pool {
        count: Box<Expression>,
        die: Box<Expression>,
        explodes: bool,
    },
    /// Conditions with their values, and then the value if none holds.
    If(Vec<(Expression, Expression)>, Box<Expression>),
    Match(Box<Expression>, Vec<Arm>),
    /// The statements assign only slots that they declare. A `Given` among them filters this block.
    Block(Vec<Statement>, Box<Expression>),
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value(Expression),
}

/// An item of a list or of a die's faces.
#[derive(Clone, Debug)]
pub struct Entry {
    pub value: Expression,
    /// The value is written as a range, so its items are spliced in.
    pub spliced: bool,
    /// The `n` of `x: n`.
    pub weight: Option<Expression>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Field(FieldId),
    Index(Expression),
}

#[derive(Clone, Debug)]
pub struct Arm {
    /// It fits if `subject OPERATOR operand` holds for any of these, or if there are none (`_`).
    /// The operands do not roll.
    pub patterns: Vec<(Operator, Expression)>,
    pub value: Expression,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    pub span: Span,
    pub flow: Flow,
}

impl Statement {
    pub fn new(action: Action, span: Span) -> Self {
        Self {
            action,
            span,
            flow: Flow::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Declares or changes a slot. `x += e` is `Set(x, Operators(Local(x), [(Add, e)]))`.
    Set(Slot, Expression),
    /// Conditions with their statements, and then the statements if none holds.
    Branch(Vec<(Expression, Vec<Statement>)>, Vec<Statement>),
    /// Stands directly in a `Scope` or a `Block`, which it filters.
    Given(Expression),
    /// A block that holds a `Given`. The statements of other blocks are spliced in place.
    Scope(Vec<Statement>),
    For {
        slot: Slot,
        list: Expression,
        body: Vec<Statement>,
    },
    /// Runs `before`, ends if `until` holds, runs `after`, and starts again. A loop whose value is
    /// used counts its rounds in a temporary, like any other tally.
    Loop {
        before: Vec<Statement>,
        until: Expression,
        after: Vec<Statement>,
    },
}
