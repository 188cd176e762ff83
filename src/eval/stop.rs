//! The ways in which evaluating something can end without a result.

use super::value::Need;
use crate::{budget::Exhausted, diagnostic::Diagnostic};

pub type Result<T> = std::result::Result<T, Stop>;

#[derive(Debug)]
pub enum Stop {
    Error(Box<Diagnostic>),
    /// A limit was reached. The innermost expression turns this into an error that names it.
    Exhausted(Exhausted),
    /// A tail was not unfolded far enough. This play is left unexplored, and the query goes deeper.
    Unsettled,
    /// A named pool was asked something new. The block that named it splits its states by the
    /// answer and tries again.
    Need(Box<Need>),
    /// A recursion has no bottom. The query starts again, following it to a set depth.
    Bottomless,
    /// A sampled play failed a `given`. Its block is played again.
    Rejected,
}

impl From<Exhausted> for Stop {
    fn from(exhausted: Exhausted) -> Stop {
        Stop::Exhausted(exhausted)
    }
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Stop {
        Stop::Error(Box::new(diagnostic))
    }
}

#[cold]
pub fn error(message: impl Into<String>) -> Stop {
    Diagnostic::sentence(message).into()
}

#[cold]
pub fn error_with(message: impl Into<String>, help: impl Into<String>) -> Stop {
    Diagnostic::sentence(message).help(help).into()
}

/// `None` for a play that is left unexplored.
#[inline]
pub fn explored<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Unsettled) => Ok(None),
        Err(stop) => Err(stop),
    }
}

/// `None` if some work fails that no play may need, so that its error does not count.
pub fn tried<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Stop::Error(_)) => Ok(None),
        result => explored(result),
    }
}
