//! Sorts the list that `without` takes dice from, where the order of what is left is never seen.
//!
//! A sweep can follow a list only if it is sorted. Otherwise the rolls would be listed.

use crate::{
    compile::nodes::builtin,
    plan::{Builtin::*, Expression, Operation},
};

pub fn drop_unseen(body: &mut Expression) {
    body.change_parts(&mut |part| {
        if let Operation::Builtin(
            Size | Sum | Count | Any | All | Highest | Lowest | Sets | Straight | Sorted,
            arguments,
        ) = &mut part.operation
            && let Operation::Builtin(Without, rivals) = &mut arguments[0].operation
            && (rivals[0].range().is_some()
                || matches!(
                    rivals[0].operation,
                    Operation::List(_) | Operation::Call(..)
                ))
        {
            let span = rivals[0].span;
            rivals[0] = builtin(Sorted, vec![rivals[0].take()], span);
        }
    });
}
