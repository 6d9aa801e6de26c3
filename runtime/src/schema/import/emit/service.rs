//! Writes a service as the trait that `#[tagwire::service]` reads.

use std::{format, iter, prelude::rust_2024::*};

use super::super::identifiers::{Namespace, derived, escape, snake_case};
use super::{Emitter, Item, Options, Scope, Setting, Target, naming, note_acronym};
use crate::reflect::ServiceDescriptor;

/// The attributes that the macro moves to a part of its output. It knows each by the name of the importer's method.
const PLACED: [Setting; 5] = [
    Setting::ClientAttribute,
    Setting::ServerAttribute,
    Setting::ClientModAttribute,
    Setting::ServerModAttribute,
    Setting::TraitAttribute,
];

impl<'t, 'p> Emitter<'t, 'p> {
    pub(super) fn service(&self, scope: &mut Scope<'t>, service: ServiceDescriptor<'p>) {
        let name = &self.tree.rust_item(Item::Service(service)).name;
        note_acronym(scope, name);
        scope.docs(service.docs(), service.is_deprecated());
        let mut options = naming(service.package(), &service.name(), name);
        options.extend(self.source(scope, &service.full_name(), service.file_name(), false));
        options.extend(self.importer.service_limits.as_ref().map(|path| format!("limits = {path}")));
        let Options { no_client, no_server, no_transport, default_stubs, arc_self, .. } = self.options;
        let switches = [
            ("no_client", no_client),
            ("no_server", no_server),
            ("no_transport", no_transport),
            ("default_stubs", default_stubs),
            ("arc_self", arc_self),
        ];
        options.extend(switches.into_iter().filter(|(_, on)| *on).map(|(switch, _)| switch.into()));
        let target = Target::Item(Item::Service(service));
        scope.verbatim(&self.rules.attributes(&[Setting::ServiceAttribute], target));
        let attribute = scope.runtime("service");
        if options.is_empty() {
            scope.line(&format!("#[{attribute}]"));
        }
        scope.attribute(&attribute, &options);
        for setting in PLACED {
            for attribute in self.rules.attributes(&[setting], target) {
                scope.line(&format!("#[{}({attribute})]", setting.name()));
            }
        }

        let functions = Namespace::default().claim_each(service.methods().map(|it| (it.name(), snake_case(it.name()))));
        scope.block(&format!("pub trait {name}"), |scope| {
            for (method, function) in iter::zip(service.methods(), functions) {
                let function = if derived::is_client_method(&function) { function + "_" } else { escape(&function) };
                scope.docs(method.docs(), method.is_deprecated());
                scope.attribute("rpc", &naming("", method.name(), &derived::rpc_name(&function)));
                let sides =
                    [(method.input(), method.is_client_streaming()), (method.output(), method.is_server_streaming())];
                let [request, response] = sides.map(|(message, is_stream)| {
                    let is_unit = self.replaceable(message).is_some_and(|name| name == "Empty");
                    let mut path = if is_unit { "()".into() } else { self.path(scope, Item::Message(message)) };
                    if !is_unit && !self.lifetime(Item::Message(message)).is_empty() {
                        path = format!("{}<{path}<'static>>", scope.runtime("Owned"));
                    }
                    if is_stream { format!("Stream<{path}>") } else { path }
                });
                scope.line(&format!("async fn {function}(request: {request}) -> {response};"));
            }
        });
    }
}
