//! Picks what the output declares: all of the wanted files, and what that reaches, but for the types that we ship
//! and those that `extern_path` puts elsewhere.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::{format, prelude::rust_2024::*};

use super::Options;
use super::rules::Rules;
use super::shipped::{Shipped, shipped};
use crate::reflect::{
    DescriptorPool, EnumDescriptor, ExtensionDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor,
    OneofDescriptor, ServiceDescriptor,
};

/// A declaration that becomes one Rust type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Item<'p> {
    Message(MessageDescriptor<'p>),
    Enum(EnumDescriptor<'p>),
    Oneof(OneofDescriptor<'p>),
    Extension(ExtensionDescriptor<'p>),
    Service(ServiceDescriptor<'p>),
}

impl<'p> Item<'p> {
    pub(super) fn of_kind(kind: Kind<'p>) -> Option<Self> {
        kind.as_message().map(Self::Message).or(kind.as_enum().map(Self::Enum))
    }

    /// What `file` declares at its top level.
    pub(super) fn in_file(file: FileDescriptor<'p>) -> impl Iterator<Item = Self> {
        file.messages()
            .map(Self::Message)
            .chain(file.enums().map(Self::Enum))
            .chain(file.extensions().map(Self::Extension))
            .chain(file.services().map(Self::Service))
    }

    /// What is declared directly inside it.
    pub(super) fn nested(self) -> Vec<Self> {
        let Self::Message(message) = self else { return Vec::new() };
        (message.nested_messages().map(Self::Message))
            .chain(message.nested_enums().map(Self::Enum))
            .chain(message.oneofs().map(Self::Oneof))
            .chain(message.nested_extensions().map(Self::Extension))
            .collect()
    }

    /// The last part of its name in the schema.
    pub(super) fn name(self) -> Cow<'p, str> {
        match self {
            Self::Message(message) => message.name(),
            Self::Enum(enumeration) => enumeration.name(),
            Self::Oneof(oneof) => oneof.name().into(),
            Self::Extension(extension) => extension.field().name().into(),
            Self::Service(service) => service.name(),
        }
    }

    /// The full name of a message or an enum.
    pub(super) fn type_name(self) -> Option<Cow<'p, str>> {
        match self {
            Self::Message(message) => Some(message.full_name()),
            Self::Enum(enumeration) => Some(enumeration.full_name()),
            Self::Oneof(_) | Self::Extension(_) | Self::Service(_) => None,
        }
    }

    pub(super) fn full_name(self) -> Cow<'p, str> {
        match self {
            Self::Message(message) => message.full_name(),
            Self::Enum(enumeration) => enumeration.full_name(),
            Self::Oneof(oneof) => format!("{}.{}", oneof.containing_message().full_name(), oneof.name()).into(),
            Self::Extension(extension) => extension.full_name(),
            Self::Service(service) => service.full_name(),
        }
    }

    pub(super) fn file_name(self) -> Option<&'p str> {
        match self {
            Self::Message(message) => message.file_name(),
            Self::Enum(enumeration) => enumeration.file_name(),
            Self::Oneof(oneof) => oneof.containing_message().file_name(),
            Self::Extension(extension) => extension.holder().file_name(),
            Self::Service(service) => service.file_name(),
        }
    }

    pub(super) fn is_deprecated(self) -> bool {
        match self {
            Self::Message(message) => message.is_deprecated(),
            Self::Enum(enumeration) => enumeration.is_deprecated(),
            Self::Oneof(_) => false,
            Self::Extension(extension) => extension.field().is_deprecated(),
            Self::Service(service) => service.is_deprecated(),
        }
    }

    /// The fields that its Rust type holds.
    pub(super) fn fields(self) -> Vec<FieldDescriptor<'p>> {
        match self {
            Self::Message(message) => message.fields().collect(),
            Self::Enum(_) | Self::Service(_) => Vec::new(),
            Self::Oneof(oneof) => oneof.fields().collect(),
            Self::Extension(extension) => [extension.field()].into(),
        }
    }

    /// The message that a loaded message or enum is declared in.
    pub(super) fn parent(self) -> Option<MessageDescriptor<'p>> {
        match self {
            Self::Message(message) => message.parent(),
            Self::Enum(enumeration) => enumeration.parent(),
            _ => None,
        }
    }

    /// The items that its Rust type names.
    pub(super) fn mentions(self) -> Vec<Self> {
        let types = |message: MessageDescriptor<'p>| message.fields().filter_map(|field| Self::of_kind(field.kind()));
        match self {
            Self::Message(message) => types(message).chain(message.oneofs().map(Self::Oneof)).collect(),
            Self::Extension(extension) => {
                types(extension.holder()).chain([Self::Message(extension.extendee())]).collect()
            }
            Self::Service(service) => {
                service.methods().flat_map(|it| [it.input(), it.output()]).map(Self::Message).collect()
            }
            Self::Enum(_) | Self::Oneof(_) => Vec::new(),
        }
    }
}

pub(super) struct Selection<'p> {
    pub(super) rules: &'p Rules,
    declared: HashSet<Item<'p>>,
    /// The items to declare, and all that they reach, wherever that is declared.
    reached: HashSet<Item<'p>>,
    shipped: HashMap<Cow<'static, str>, Shipped>,
}

impl<'p> Selection<'p> {
    pub(super) fn new(pool: &DescriptorPool, files: &[FileDescriptor<'p>], options: Options, rules: &'p Rules) -> Self {
        let (declared, reached) = Default::default();
        let mut selection = Self { rules, declared, reached, shipped: shipped(pool, options.borrowed) };
        let imported = if options.prost_compatible { imported_items(files) } else { Vec::new() };
        let top_level = files.iter().flat_map(|file| Item::in_file(*file)).chain(imported);
        let top_level = top_level.filter(|item| options.has_services() || !matches!(item, Item::Service(_)));
        let is_ours = |item: &Item<'p>| selection.shipped(*item).is_none() && rules.extern_path(*item).is_none();
        let wanted = closure(top_level, Item::nested).into_iter().filter(is_ours);
        // Without the message around it, a nested type would be exported inside an empty one of that name.
        let declared = closure(wanted, |item| {
            item.mentions().into_iter().chain(item.parent().map(Item::Message)).filter(is_ours).collect()
        });
        selection.reached = closure(declared.iter().copied(), |item| match selection.shipped(item) {
            Some(Shipped::Descriptor) => Vec::new(),
            _ => item.mentions(),
        });
        selection.declared = declared;
        selection
    }

    /// Where the runtime has this type, if it does.
    pub(super) fn shipped(&self, item: Item<'_>) -> Option<Shipped> {
        let name = match item {
            Item::Oneof(oneof) => oneof.containing_message().full_name(),
            _ => item.type_name()?,
        };
        self.shipped.get(&*name).copied()
    }

    /// Whether the output declares it.
    pub(super) fn declares(&self, item: Item<'p>) -> bool {
        self.declared.contains(&item)
    }

    /// The messages that the output declares or reaches, with those that stand for its extensions, in no set order.
    pub(super) fn messages(&self) -> impl Iterator<Item = MessageDescriptor<'p>> {
        self.reached.iter().filter_map(|item| match item {
            Item::Message(message) => Some(*message),
            Item::Extension(extension) => Some(extension.holder()),
            Item::Enum(_) | Item::Oneof(_) | Item::Service(_) => None,
        })
    }
}

/// What prost generates for the files that `files` import, at any distance. It has no extensions, and takes Google's
/// types from elsewhere.
fn imported_items<'p>(files: &[FileDescriptor<'p>]) -> Vec<Item<'p>> {
    let (mut items, mut pending) = (Vec::new(), files.to_vec());
    let mut seen: HashSet<_> = files.iter().map(|file| file.name()).collect();
    while let Some(file) = pending.pop() {
        for import in file.imports().filter(|it| !it.name().starts_with("google/protobuf/") && seen.insert(it.name())) {
            items.extend(Item::in_file(import).filter(|item| !matches!(item, Item::Extension(_))));
            pending.push(import);
        }
    }
    items
}

/// `start`, and all that repeating `next` leads to.
pub(super) fn closure<'p>(
    start: impl Iterator<Item = Item<'p>>,
    next: impl Fn(Item<'p>) -> Vec<Item<'p>>,
) -> HashSet<Item<'p>> {
    let (mut found, mut pending) = (HashSet::new(), start.collect::<Vec<_>>());
    while let Some(item) = pending.pop() {
        if found.insert(item) {
            pending.extend(next(item));
        }
    }
    found
}
