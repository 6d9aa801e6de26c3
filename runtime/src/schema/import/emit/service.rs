//! Writes a service as the trait that `#[tagwire::service]` reads.

use std::{format, iter, prelude::rust_2024::*};

use super::super::identifiers::{Namespace, derived, escape, snake_case};
use super::{Emitter, Item, Scope, naming, note_acronym};
use crate::reflect::ServiceDescriptor;

impl<'t, 'p> Emitter<'t, 'p> {
    pub(super) fn service(&self, scope: &mut Scope<'t>, service: ServiceDescriptor<'p>) {
        let name = &self.tree.rust_item(Item::Service(service)).name;
        note_acronym(scope, name);
        scope.docs(service.docs(), service.is_deprecated());
        let mut options = naming(service.package(), &service.name(), name);
        options.extend(self.source(scope, &service.full_name(), service.file_name(), false));
        options.extend(self.service_limits.map(|path| format!("limits = {path}")));
        let attribute = scope.runtime("service");
        if options.is_empty() {
            scope.line(&format!("#[{attribute}]"));
        }
        scope.attribute(&attribute, &options);

        let functions = Namespace::default().claim_each(service.methods().map(|it| (it.name(), snake_case(it.name()))));
        scope.block(&format!("pub trait {name}"), |scope| {
            for (method, function) in iter::zip(service.methods(), functions) {
                let function = if derived::is_client_method(&function) { function + "_" } else { escape(&function) };
                scope.docs(method.docs(), method.is_deprecated());
                scope.attribute("rpc", &naming("", method.name(), &derived::rpc_name(&function)));
                let sides =
                    [(method.input(), method.is_client_streaming()), (method.output(), method.is_server_streaming())];
                let [request, response] = sides.map(|(message, is_stream)| {
                    let mut path = self.path(scope, Item::Message(message));
                    if !self.lifetime(Item::Message(message)).is_empty() {
                        path = format!("{}<{path}<'static>>", scope.runtime("Owned"));
                    }
                    if is_stream { format!("Stream<{path}>") } else { path }
                });
                scope.line(&format!("async fn {function}(request: {request}) -> {response};"));
            }
        });
    }
}
