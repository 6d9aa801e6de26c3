//! Parses services.

use std::prelude::rust_2024::*;

use super::Parser;
use super::locations::LocationId;
use crate::schema::compile::error::Result;
use crate::schema::compile::paths::{file, method, service};
use crate::well_known::descriptor::{MethodDescriptorProto, ServiceDescriptorProto};

impl Parser<'_> {
    pub(super) fn service(&mut self, services: &mut Vec<ServiceDescriptorProto>) -> Result {
        self.part(&[file::SERVICE, services.len() as i32], |p, id| {
            p.lexer.advance()?;
            let mut proto = ServiceDescriptorProto { name: p.name("a service name")?, ..Default::default() };
            p.block(id, |p| {
                if p.lexer.is("option") {
                    return p.option_statement(service::OPTIONS).map(drop);
                }
                let method = p.part(&[service::METHOD, proto.method.len() as i32], Self::method)?;
                proto.method.push(method);
                Ok(())
            })?;
            services.push(proto);
            Ok(())
        })
    }

    fn method(&mut self, id: LocationId) -> Result<MethodDescriptorProto> {
        self.lexer.expect("rpc")?;
        let mut proto = MethodDescriptorProto { name: self.name("a method name")?, ..Default::default() };
        (proto.client_streaming, proto.input_type) = self.method_side(method::CLIENT_STREAMING, method::INPUT)?;
        self.lexer.expect("returns")?;
        (proto.server_streaming, proto.output_type) = self.method_side(method::SERVER_STREAMING, method::OUTPUT)?;
        if self.lexer.is("{") {
            // protoc gives a method with braces its options, even if they are empty.
            proto.options = Some(Box::default());
            self.block(id, |p| p.option_statement(method::OPTIONS).map(drop))?;
        } else {
            self.expect_boundary(";", id)?;
        }
        Ok(proto)
    }

    /// Parses `(Type)` or `(stream Type)`.
    fn method_side(&mut self, stream_step: i32, type_step: i32) -> Result<(Option<bool>, Option<String>)> {
        self.lexer.expect("(")?;
        let streams = self.lexer.is("stream");
        if streams {
            self.part(&[stream_step], |p, _| p.lexer.advance())?;
        }
        let name = self.part(&[type_step], |p, _| p.message_name())?;
        self.lexer.expect(")")?;
        Ok((streams.then_some(true), Some(name)))
    }
}
