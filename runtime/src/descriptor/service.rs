//! The handles of services and their methods.

use super::MessageDescriptor;
use super::def::{MethodDef, ServiceDef};

declaration! {
    /// An RPC service, declared in Rust or loaded.
    ServiceDescriptor(ServiceDef.methods)
}

impl<'p> ServiceDescriptor<'p> {
    /// The methods, in declaration order.
    pub fn methods(self) -> impl ExactSizeIterator<Item = MethodDescriptor<'p>> + Clone {
        self.def.methods.iter().map(move |def| MethodDescriptor { owner: self, def })
    }

    /// The method with this name.
    pub fn method_by_name(self, name: &str) -> Option<MethodDescriptor<'p>> {
        self.methods().find(|method| method.name() == name)
    }
}

member! {
    /// A call of a service.
    MethodDescriptor(MethodDef) in ServiceDescriptor.methods
}

impl<'p> MethodDescriptor<'p> {
    /// The service that has this method.
    pub fn containing_service(self) -> ServiceDescriptor<'p> {
        self.owner
    }

    /// The type of its requests.
    pub fn input(self) -> MessageDescriptor<'p> {
        self.def.input.resolve(self.owner.pool)
    }

    /// The type of its responses.
    pub fn output(self) -> MessageDescriptor<'p> {
        self.def.output.resolve(self.owner.pool)
    }

    /// Whether the client sends a stream of requests.
    pub fn is_client_streaming(self) -> bool {
        self.def.client_streaming
    }

    /// Whether the server sends a stream of responses.
    pub fn is_server_streaming(self) -> bool {
        self.def.server_streaming
    }

    /// Whether it is marked as deprecated.
    pub fn is_deprecated(self) -> bool {
        self.def.deprecated
    }
}
