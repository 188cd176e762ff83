//! Running expressions and statements.

mod branches;
mod calls;
mod chain;
mod compound;
mod counted;
mod dice;
mod explore;
mod expression;
mod fields;
mod gains;
mod loops;
mod map;
mod naming;
mod quick;
mod recursion;
mod rows;
mod shifts;
mod statement;
mod states;
mod tallies;
