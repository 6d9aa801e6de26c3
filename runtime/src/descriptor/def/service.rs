//! The data behind the descriptors of services and their methods.

use super::*;

#[derive(Clone)]
pub struct ServiceDef {
    pub(crate) header: Header,
    pub(crate) methods: Cow<'static, [MethodDef]>,
}

impl ServiceDef {
    pub const fn new(header: HeaderSpec, methods: &'static [MethodDef]) -> Self {
        Self { header: Header::new(header), methods: Cow::Borrowed(methods) }
    }
}

#[derive(Clone, Copy)]
pub struct MethodSpec {
    pub name: &'static str,
    pub input: Link<MessageDef>,
    pub output: Link<MessageDef>,
    pub client_streaming: bool,
    pub server_streaming: bool,
    pub docs: &'static str,
    pub deprecated: bool,
}

#[derive(Clone)]
pub struct MethodDef {
    pub(crate) name: Text,
    pub(crate) input: Link<MessageDef>,
    pub(crate) output: Link<MessageDef>,
    pub(crate) client_streaming: bool,
    pub(crate) server_streaming: bool,
    pub(crate) docs: Text,
    pub(crate) deprecated: bool,
}

impl MethodDef {
    pub const fn new(spec: MethodSpec) -> Self {
        Self {
            name: Cow::Borrowed(spec.name),
            input: spec.input,
            output: spec.output,
            client_streaming: spec.client_streaming,
            server_streaming: spec.server_streaming,
            docs: Cow::Borrowed(spec.docs),
            deprecated: spec.deprecated,
        }
    }
}
