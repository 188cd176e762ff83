//! The top-level definitions of a script and its imports, and which of them each file sees.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    load::{Loaded, MAIN, UnitId},
    suggest, tree,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    source::{Sources, Span},
    syntax::{
        TokenKind,
        ast::{Expression, ExpressionKind, Item, ItemKind, Name, Operator, Parameter},
        tokens,
    },
};

/// An index into [`Program::globals`], and the id of the definition's function in the plan.
pub type GlobalId = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GlobalKind {
    Let,
    Die,
    Function,
}

/// A top-level `let`, `die`, `fn` or `param`.
pub struct Global<'a> {
    pub name: &'a Name,
    pub kind: GlobalKind,
    pub parameters: &'a [Parameter],
    /// For a `param` that has been set, the setting.
    pub body: &'a Expression,
    /// What follows the `in` of a `param`.
    pub choices: Option<&'a Expression>,
    pub item: &'a Item,
    pub unit: UnitId,
}

impl<'a> Global<'a> {
    fn defined_by(item: &'a Item, unit: UnitId) -> Option<Self> {
        let global = |name, kind, body| Global {
            name,
            kind,
            parameters: &[],
            body,
            choices: None,
            item,
            unit,
        };
        Some(match &item.kind {
            ItemKind::Let(name, body) => global(name, GlobalKind::Let, body),
            ItemKind::Die(name, body) => global(name, GlobalKind::Die, body),
            ItemKind::Function {
                name,
                parameters,
                body,
            } => Global {
                parameters,
                ..global(name, GlobalKind::Function, body)
            },
            ItemKind::Param {
                name,
                is_die,
                default,
                choices,
            } => {
                let kind = if *is_die {
                    GlobalKind::Die
                } else {
                    GlobalKind::Let
                };
                Global {
                    choices: choices.as_ref(),
                    ..global(name, kind, default)
                }
            }
            _ => return None,
        })
    }

    /// The defaults of its parameters.
    pub fn defaults(&self) -> impl Iterator<Item = &'a Expression> + use<'a> {
        self.parameters
            .iter()
            .flat_map(|parameter| &parameter.default)
    }

    pub fn is_param(&self) -> bool {
        matches!(self.item.kind, ItemKind::Param { .. })
    }

    /// Whether it is a `param` whose default is written with a decimal point or a `/`.
    pub fn has_fractional_default(&self) -> bool {
        let ItemKind::Param { default, .. } = &self.item.kind else {
            return false;
        };
        match &tree::unsigned(default).kind {
            ExpressionKind::Number(number) => !number.is_integer(),
            ExpressionKind::Operators(_, rest) => matches!(rest[..], [(Operator::Divide, _)]),
            _ => false,
        }
    }

    /// Whether `--set` has replaced its value.
    pub fn is_set(&self) -> bool {
        self.body.span.source != self.name.span.source
    }
}

pub struct Program<'a> {
    pub sources: &'a Sources,
    pub loaded: &'a Loaded,
    /// Unit by unit, in the order of the text.
    pub globals: Vec<Global<'a>>,
    /// The top-level statements that run.
    pub outputs: Vec<&'a Item>,
    /// Each unit's own names.
    scopes: Vec<FxHashMap<&'a str, GlobalId>>,
}

impl<'a> Program<'a> {
    pub fn gather(sources: &'a Sources, loaded: &'a Loaded) -> Result<Self> {
        let last = loaded.units[MAIN].entries.last().into_iter().flatten();
        let mut program = Program {
            sources,
            loaded,
            globals: Vec::new(),
            outputs: last
                .filter(|item| Global::defined_by(item, MAIN).is_none())
                .collect(),
            scopes: Vec::new(),
        };
        for unit in 0..loaded.units.len() {
            program.define(unit)?;
        }
        for (name, value) in &loaded.settings {
            program.set(name, value)?;
        }
        Ok(program)
    }

    fn define(&mut self, unit: UnitId) -> Result<()> {
        let mut defined = IndexMap::with_hasher(FxBuildHasher);
        let items = self.loaded.units[unit].entries.iter().flatten();
        for global in items.filter_map(|item| Global::defined_by(item, unit)) {
            let Name { text, span } = global.name;
            if let Some(earlier) = defined.insert(text.as_str(), global)
                && earlier.name.span.source == span.source
            {
                let line = self.line(earlier.name.span);
                return Err(Diagnostic::new(format!("`{text}` is defined twice."))
                    .help(format!(
                        "The first is on line {line}. Give one of them another name."
                    ))
                    .at(*span));
            }
        }
        let ids = self.globals.len()..;
        self.scopes.push(defined.keys().copied().zip(ids).collect());
        self.globals.extend(defined.into_values());
        Ok(())
    }

    fn set(&mut self, name: &str, value: &'a Expression) -> Result<()> {
        let named = |&id: &GlobalId| self.globals[id].name.text == name;
        let targets: Vec<GlobalId> = self.params().filter(named).collect();
        for &id in &targets {
            self.globals[id].body = value;
        }
        if !targets.is_empty() {
            return Ok(());
        }
        let params = || self.params().map(|id| self.globals[id].name.text.as_str());
        let help = match suggest::nearest(name, params()) {
            Some(near) => format!("Did you mean `{near}`?"),
            None if params().next().is_none() || self.scopes[MAIN].contains_key(name) => {
                format!("Declare it in the script with `param {name} = …`.")
            }
            None => format!("It has {}.", suggest::listed(params())),
        };
        Err(Diagnostic::new(format!("The script has no param `{name}` to set.")).help(help))
    }

    /// The `param`s that a setting can reach: all but those of bundled modules.
    pub fn params(&self) -> impl Iterator<Item = GlobalId> {
        (0..self.globals.len()).filter(|&id| {
            let global = &self.globals[id];
            global.is_param() && !self.is_bundled(global.name.span)
        })
    }

    /// Every definition that `name` could mean in a unit: its own, or else those that it imports.
    pub fn meanings(&self, unit: UnitId, name: &str) -> impl Iterator<Item = GlobalId> {
        let own = self.scopes[unit].get(name).copied();
        let hidden = own.is_some() || name.starts_with('_');
        let imports = self.loaded.units[unit].imports.iter();
        let imported = imports
            .take_while(move |_| !hidden)
            .filter_map(move |(import, _)| self.scopes[*import].get(name).copied());
        own.into_iter().chain(imported)
    }

    /// The definitions that a unit can name.
    pub fn visible(&self, unit: UnitId) -> impl Iterator<Item = &Global<'a>> {
        let numbered = self.globals.iter().enumerate();
        numbered
            .filter(move |(id, global)| self.meanings(unit, &global.name.text).any(|it| it == *id))
            .map(|(_, global)| global)
    }

    pub fn is_bundled(&self, span: Span) -> bool {
        self.sources.get(span.source).bundled
    }

    /// The name of the file or module that holds a place.
    pub fn origin(&self, span: Span) -> &'a str {
        &self.sources.get(span.source).name
    }

    pub fn line(&self, span: Span) -> usize {
        self.sources.position(span).0
    }

    /// Source text on one line, without its comments.
    pub fn text(&self, span: Span) -> String {
        let text = self.sources.text(span);
        // Finding the tokens takes as long as parsing, and only comments and labels need it.
        if text.is_ascii() && !text.contains(['#', '"']) {
            return text.split_ascii_whitespace().join(" ");
        }
        let (mut line, mut end) = (String::new(), 0);
        for (range, kind) in tokens(text) {
            if kind != TokenKind::Comment {
                if range.start > end && !line.is_empty() {
                    line.push(' ');
                }
                end = range.end;
                line.push_str(&text[range]);
            }
        }
        line
    }

    /// Source text that is short enough for a message.
    pub fn excerpt(&self, span: Span) -> String {
        let text = self.text(span);
        if text.chars().count() > 40 {
            "…".to_owned()
        } else {
            text
        }
    }
}
