//! Walks the declarations of a file. Each pass of the linker is one such walk, and all visit in the same order: a
//! declaration before what it contains, and a message's oneofs straight after the message.

use std::prelude::rust_2024::*;

use super::error::{Result, Site};
use super::paths::{enumeration, field, file, message, method, oneof, range, service, value};
use crate::well_known::descriptor::field_options::OptionTargetType;
use crate::well_known::descriptor::{self as d, FeatureSet};
use crate::{DecodeError, Message};

macro_rules! elements {
    ($($variant:ident($proto:ty): $options:ident at $step:expr, $target:ident, $noun:literal;)+) => {
        /// Anything that can have options.
        pub(super) enum Element<'f> {
            $($variant(&'f mut $proto),)+
        }

        /// The full names of the messages that hold options.
        pub(super) const OPTIONS_MESSAGES: &[&str] = &[$(concat!("google.protobuf.", stringify!($options)),)+];

        impl Element<'_> {
            /// What it is, for an error.
            pub(super) fn noun(&self) -> &'static str {
                match self { $(Self::$variant(_) => $noun,)+ }
            }

            pub(super) fn target_type(&self) -> OptionTargetType {
                match self { $(Self::$variant(_) => OptionTargetType::$target,)+ }
            }

            /// The full name of the type of its options.
            pub(super) fn options_message(&self) -> &'static str {
                match self { $(Self::$variant(_) => concat!("google.protobuf.", stringify!($options)),)+ }
            }

            /// The number of the field that holds its options.
            pub(super) fn options_step(&self) -> i32 {
                match self { $(Self::$variant(_) => $step,)+ }
            }

            /// The features that it sets itself.
            pub(super) fn features(&self) -> Option<&FeatureSet> {
                match self { $(Self::$variant(proto) => proto.options.as_ref()?.features.as_ref(),)+ }
            }

            /// Replaces its options with those that are encoded in `bytes`, or with none.
            pub(super) fn set_options(&mut self, bytes: Option<&[u8]>) -> core::result::Result<(), DecodeError> {
                match self {
                    $(Self::$variant(proto) => proto.options = bytes.map(d::$options::decode).transpose()?.map(Box::new),)+
                }
                Ok(())
            }
        }
    };
}

elements! {
    File(d::FileDescriptorProto): FileOptions at file::OPTIONS, File, "a file";
    Message(d::DescriptorProto): MessageOptions at message::OPTIONS, Message, "a message";
    Oneof(d::OneofDescriptorProto): OneofOptions at oneof::OPTIONS, Oneof, "a oneof";
    Field(d::FieldDescriptorProto): FieldOptions at field::OPTIONS, Field, "a field";
    Range(d::descriptor_proto::ExtensionRange): ExtensionRangeOptions at range::OPTIONS, ExtensionRange, "an extension range";
    Enum(d::EnumDescriptorProto): EnumOptions at enumeration::OPTIONS, Enum, "an enum";
    EnumValue(d::EnumValueDescriptorProto): EnumValueOptions at value::OPTIONS, EnumEntry, "an enum value";
    Service(d::ServiceDescriptorProto): ServiceOptions at service::OPTIONS, Service, "a service";
    Method(d::MethodDescriptorProto): MethodOptions at method::OPTIONS, Method, "a method";
}

impl Element<'_> {
    /// Its name, without its scope. Files and ranges have none.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::File(_) | Self::Range(_) => "",
            Self::Message(proto) => proto.name(),
            Self::Oneof(proto) => proto.name(),
            Self::Field(proto) => proto.name(),
            Self::Enum(proto) => proto.name(),
            Self::EnumValue(proto) => proto.name(),
            Self::Service(proto) => proto.name(),
            Self::Method(proto) => proto.name(),
        }
    }
}

/// Where a walk is.
#[derive(Clone, Copy)]
pub(super) struct Visit<'w> {
    /// How many elements were visited before this one.
    pub(super) index: usize,
    /// The index of the element that contains it. The file is its own parent.
    pub(super) parent: usize,
    pub(super) path: &'w [i32],
}

impl Visit<'_> {
    /// The part of the element that is `steps` below it.
    pub(super) fn site(&self, steps: &[i32]) -> Site {
        Site::Path([self.path, steps].concat())
    }
}

pub(super) fn walk(
    proto: &mut d::FileDescriptorProto,
    visit: &mut dyn FnMut(Element<'_>, Visit<'_>) -> Result,
) -> Result {
    let mut walker = Walker { visit, count: 0, path: Vec::new() };
    let index = walker.visit(Element::File(proto), 0)?;
    walker.each(file::MESSAGE, &mut proto.message_type, |w, it| w.message(it, index))?;
    walker.each(file::ENUM, &mut proto.enum_type, |w, it| w.enumeration(it, index))?;
    walker.each(file::SERVICE, &mut proto.service, |w, it| {
        let index = w.visit(Element::Service(it), index)?;
        w.each(service::METHOD, &mut it.method, |w, it| w.visit(Element::Method(it), index))
    })?;
    walker.each(file::EXTENSION, &mut proto.extension, |w, it| w.visit(Element::Field(it), index))
}

struct Walker<'v> {
    visit: &'v mut dyn FnMut(Element<'_>, Visit<'_>) -> Result,
    count: usize,
    path: Vec<i32>,
}

impl Walker<'_> {
    /// Gives the element's index.
    fn visit(&mut self, element: Element<'_>, parent: usize) -> Result<usize> {
        (self.visit)(element, Visit { index: self.count, parent, path: &self.path })?;
        self.count += 1;
        Ok(self.count - 1)
    }

    fn each<T, U>(&mut self, step: i32, items: &mut [T], walk: impl Fn(&mut Self, &mut T) -> Result<U>) -> Result {
        for (index, item) in (0..).zip(items) {
            self.path.extend([step, index]);
            walk(self, item)?;
            self.path.truncate(self.path.len() - 2);
        }
        Ok(())
    }

    fn message(&mut self, proto: &mut d::DescriptorProto, parent: usize) -> Result {
        let index = self.visit(Element::Message(proto), parent)?;
        self.each(message::ONEOF, &mut proto.oneof_decl, |w, it| w.visit(Element::Oneof(it), index))?;
        self.each(message::FIELD, &mut proto.field, |w, it| w.visit(Element::Field(it), index))?;
        self.each(message::RANGE, &mut proto.extension_range, |w, it| w.visit(Element::Range(it), index))?;
        self.each(message::ENUM, &mut proto.enum_type, |w, it| w.enumeration(it, index))?;
        self.each(message::EXTENSION, &mut proto.extension, |w, it| w.visit(Element::Field(it), index))?;
        self.each(message::MESSAGE, &mut proto.nested_type, |w, it| w.message(it, index))
    }

    fn enumeration(&mut self, proto: &mut d::EnumDescriptorProto, parent: usize) -> Result {
        let index = self.visit(Element::Enum(proto), parent)?;
        self.each(enumeration::VALUE, &mut proto.value, |w, it| w.visit(Element::EnumValue(it), index))
    }
}
