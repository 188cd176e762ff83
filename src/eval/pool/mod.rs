//! Working with pools whose rolls are not listed.
//!
//! Pool functions only extend a pool's recipe. Numbers come from asking it a question, which
//! [`crate::dist::pool`] answers in one sweep over the faces.

mod ask;
mod folds;
mod loops;
mod mapping;
mod meetings;
mod places;
mod readings;
mod scores;
mod shaping;
mod table;
mod together;
mod totals;

pub use loops::{are_amounts, are_worth_a_sweep};
pub use mapping::Mapping;
pub use together::Together;
