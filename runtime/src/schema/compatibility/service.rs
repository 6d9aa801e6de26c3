//! Compares services, whose clients may have been built from the earlier schema.

use std::collections::HashMap;

use super::Check;
use crate::descriptor::{Kind, MessageDescriptor, MethodDescriptor, ServiceDescriptor, WellKnown};
use crate::well_known::descriptor::method_options::IdempotencyLevel;

impl<'p> Check<'p> {
    pub(super) fn service(&mut self, old: ServiceDescriptor<'p>) {
        let Some(new) = self.new.service(&old.full_name()) else {
            return self.report(old.full_name(), "the service is gone, but clients may still call it");
        };
        let methods: HashMap<_, _> = new.methods().map(|method| (method.name(), method)).collect();
        for before in old.methods() {
            match methods.get(before.name()) {
                Some(&after) => self.method(before, after),
                None => self.report(format_args!("{before:?}"), "the method is gone, but clients may still call it"),
            }
        }
    }

    fn method(&mut self, old: MethodDescriptor<'p>, new: MethodDescriptor<'p>) {
        let [before, now] = [old, new].map(|method| method.options().map(|options| options.idempotency_level()).ok());
        // A set from before options were kept has no level, so gaining one cannot count.
        if before != now && before != Some(IdempotencyLevel::Unknown) {
            self.report(format_args!("{new:?}"), "its `idempotency_level` changed, but clients retry by the old one");
        }
        self.side(new, "request", (old.input(), old.is_client_streaming()), (new.input(), new.is_client_streaming()));
        self.side(
            new,
            "response",
            (old.output(), old.is_server_streaming()),
            (new.output(), new.is_server_streaming()),
        );
    }

    /// Compares the requests or the responses: their type, and whether they are a stream.
    fn side(
        &mut self,
        method: MethodDescriptor<'p>,
        side: &str,
        (old, old_streams): (MessageDescriptor<'p>, bool),
        (new, new_streams): (MessageDescriptor<'p>, bool),
    ) {
        let name = &std::format!("{method:?}");
        if old_streams != new_streams {
            let change = if new_streams { "became" } else { "is no longer" };
            self.report(name, format_args!("its {side} {change} a stream; add another method"));
        }
        let replaces_empty = old.well_known() == Some(WellKnown::Empty) && new.well_known().is_none();
        if replaces_empty || old.full_name() == new.full_name() {
            self.pair(Kind::Message(old), Kind::Message(new));
        } else {
            self.report(name, format_args!("its {side} changed from `{old:?}` to `{new:?}`; add another method"));
        }
    }
}
