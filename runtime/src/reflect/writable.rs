//! Finding the fields whose values cannot be written, before reflection copies or compares them.
//!
//! Reflection reads an adapted value through `Adapter::to_proto`, which cannot fail and so may change it. The check
//! covers one message's own fields and not the messages in them, so a walk that makes it at each level stays linear.

use core::ops::{ControlFlow, Range};

use super::typed::unwritable;
use super::{MessageDescriptor, Reflect, ReflectError, Value, Visitor};
use crate::field::Check;

/// Fails if a field of `message` whose index is `selected` has a value that cannot be written.
pub(super) fn require_writable(message: &dyn Reflect, selected: &dyn Fn(usize) -> bool) -> Result<(), ReflectError> {
    let mut checker = Checker { descriptor: message.descriptor_for_type(), selected, result: Ok(()) };
    let _ = message.visit_fields(&mut checker);
    checker.result
}

/// Whether all the fields of `message` can be written.
pub(super) fn is_writable(message: &dyn Reflect) -> bool {
    require_writable(message, &|_| true).is_ok()
}

struct Checker<'a> {
    descriptor: MessageDescriptor<'a>,
    selected: &'a dyn Fn(usize) -> bool,
    result: Result<(), ReflectError>,
}

impl Visitor for Checker<'_> {
    fn value(&mut self, _: usize, _: Value<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn converting(&mut self, indices: Range<usize>, refuses: &Refuses<'_>) -> ControlFlow<(), bool> {
        if indices.clone().any(self.selected) {
            self.result = check_field(self.descriptor, indices, refuses);
        }
        if self.result.is_ok() { ControlFlow::Continue(false) } else { ControlFlow::Break(()) }
    }
}

/// Searches one field for a value that cannot be written, and tells whether there is one.
pub(super) type Refuses<'a> = dyn Fn(&mut Check) -> bool + 'a;

/// Makes the check that [`Visitor::converting`] is offered for a field of `descriptor`.
pub(super) fn check_field(
    descriptor: MessageDescriptor<'_>,
    indices: Range<usize>,
    refuses: &Refuses<'_>,
) -> Result<(), ReflectError> {
    let mut check = Check { values: true, ..Check::default() };
    if !refuses(&mut check) {
        return Ok(());
    }
    if let Some(field) = descriptor.field(indices.start).filter(|_| indices.len() == 1) {
        if field.is_redacted() {
            check.path.redact();
        }
        check.path.field(&field.name());
    }
    Err(unwritable(check))
}
