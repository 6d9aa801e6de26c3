//! The first pass: enters every name in the pool, and builds all that refers to no other declaration.

use alloc::collections::{BTreeSet, btree_map::Entry};
use alloc::format;
use alloc::{borrow::Cow, boxed::Box, string::String, vec::Vec};
use core::ops::RangeInclusive;

use super::{Context, Features, Loader, Pending, Result};
use crate::descriptor::def::{
    Children, EnumDef, EnumValueDef, Header, MAX_FIELD_NUMBER, MAX_MESSAGE_SET_NUMBER, MessageDef, MessageRulesDef,
    Names, Origin, ServiceDef,
};
use crate::descriptor::error::shown;
use crate::descriptor::index::IndexEntry;
use crate::descriptor::names::{covers, is_identifier, join};
use crate::descriptor::pool::Symbol;
use crate::descriptor::{SchemaError, SchemaErrorKind, Syntax, index, well_known};
use crate::well_known::descriptor::{
    DescriptorProto, EnumDescriptorProto, FeatureSet, FieldDescriptorProto, FileDescriptorProto,
};

/// The declarations in a file or a message, each list with its field number there.
struct Scope<'a> {
    parent: Option<u32>,
    messages: (u32, &'a [DescriptorProto]),
    enums: (u32, &'a [EnumDescriptorProto]),
    extensions: (u32, &'a [FieldDescriptorProto]),
}

impl Context {
    /// The context of item `index` in the list that has field number `list` here.
    fn child(&self, name: &str, list: u32, index: usize, features: Option<&FeatureSet>) -> Result<Self> {
        let full_name = join(&self.full_name, name);
        let features = self.features.with(features, &full_name)?;
        Ok(Self { file: self.file, full_name, path: [&self.path[..], &[list as i32, index as i32]].concat(), features })
    }
}

impl<'a> Loader<'a> {
    pub(super) fn declare_file(&mut self, file: u32, proto: &'a FileDescriptorProto) -> Result {
        let features =
            Features::of(self.pool.files[file as usize].syntax).with(proto.options().features.as_ref(), "")?;
        let mut context = Context { file, full_name: String::new(), path: Vec::new(), features };
        for part in proto.package().split('.').filter(|_| !proto.package().is_empty()) {
            self.define(&context, part, Symbol::Package)?;
            context.full_name = join(&context.full_name, part);
        }
        let scope = Scope {
            parent: None,
            messages: (FileDescriptorProto::MESSAGE_TYPE_FIELD_NUMBER, &proto.message_type),
            enums: (FileDescriptorProto::ENUM_TYPE_FIELD_NUMBER, &proto.enum_type),
            extensions: (FileDescriptorProto::EXTENSION_FIELD_NUMBER, &proto.extension),
        };
        self.pool.files[file as usize].children = self.declare_scope(&context, scope)?;

        for (position, proto) in proto.service.iter().enumerate() {
            let index = self.pool.services.len() as u32;
            self.define(&context, proto.name(), Symbol::Service(index))?;
            let list = FileDescriptorProto::SERVICE_FIELD_NUMBER;
            let context = context.child(proto.name(), list, position, proto.options().features.as_ref())?;
            proto.method.iter().try_for_each(|method| self.define(&context, method.name(), Symbol::Member))?;
            let header = self.header(&context, None, proto.options().deprecated());
            self.pool.services.push(ServiceDef { header, methods: Cow::Borrowed(&[]) });
            self.pool.files[file as usize].services.push(index);
            self.services.push(Pending { proto, index, context });
        }
        Ok(())
    }

    /// Enters `name`, inside `scope`.
    fn define(&mut self, scope: &Context, name: &str, symbol: Symbol) -> Result {
        let full_name = join(&scope.full_name, name);
        if !is_identifier(name) {
            let cause =
                format!("`{}` is not a name: use ASCII letters, digits and `_`, and no digit first", shown(name));
            return Err(SchemaError::new(full_name, cause).with_advice("set another with `name = \"...\"`"));
        }
        let taken = match self.pool.symbols.entry(full_name) {
            Entry::Vacant(free) => {
                free.insert((symbol, scope.file));
                return Ok(());
            }
            Entry::Occupied(taken) => taken,
        };
        let (full_name, (earlier, file)) = (taken.key(), *taken.get());
        let error = match (earlier, symbol) {
            (Symbol::Package, Symbol::Package) => return Ok(()),
            (Symbol::Value(first), Symbol::Value(second)) if first != second => {
                let [first, second] = [first, second].map(|index| &self.pool.enums[index as usize].header.full_name);
                let cause = format!("both {first} and {second} have this value, but enums share their scope");
                SchemaError::new(full_name, cause).with_advice(
                    "give one of the enums `#[enumeration(prefix)]`, or rename one value with `#[value(name = \"...\")]`",
                )
            }
            _ => {
                let (first, second) = (earlier.noun(), symbol.noun());
                let mut cause = alloc::format!("{second} has the same name as {first}");
                if file != scope.file {
                    cause += &alloc::format!(" in {}", shown(&self.pool.files[file as usize].name));
                }
                SchemaError::new(full_name, cause).with_advice("rename one with `name = \"...\"`")
            }
        };
        Err(error.of_kind(SchemaErrorKind::Conflict))
    }

    fn header(&self, context: &Context, parent: Option<u32>, deprecated: bool) -> Header {
        Header {
            full_name: Cow::Owned(context.full_name.clone()),
            package_len: self.pool.files[context.file as usize].package.len(),
            docs: self.docs(context.file, &context.path),
            deprecated,
            origin: Origin::Loaded {
                file: context.file,
                parent,
                position: context.path.last().map_or(0, |&index| index as u32),
            },
        }
    }

    fn declare_scope(&mut self, context: &Context, scope: Scope<'a>) -> Result<Children> {
        let mut children = Children::default();
        for (position, proto) in scope.messages.1.iter().enumerate() {
            if proto.options().map_entry() {
                self.define(context, proto.name(), Symbol::MapEntry(self.map_entries.len() as u32))?;
                self.map_entries.push(Some(proto).into());
                continue;
            }
            let index = self.pool.messages.len() as u32;
            self.define(context, proto.name(), Symbol::Message(index))?;
            let context = context.child(proto.name(), scope.messages.0, position, proto.options().features.as_ref())?;
            self.declare_message(Pending { proto, index, context }, scope.parent)?;
            children.messages.push(index);
        }
        for (position, proto) in scope.enums.1.iter().enumerate() {
            let index = self.pool.enums.len() as u32;
            self.define(context, proto.name(), Symbol::Enum(index))?;
            let own = context.child(proto.name(), scope.enums.0, position, proto.options().features.as_ref())?;
            self.pool.enums.push(self.enumeration(proto, &own, scope.parent)?);
            proto.value.iter().try_for_each(|value| self.define(context, value.name(), Symbol::Value(index)))?;
            children.enums.push(index);
        }
        for (position, proto) in scope.extensions.1.iter().enumerate() {
            let index = self.pool.messages.len() as u32;
            self.define(context, proto.name(), Symbol::Extension(index))?;
            let context = context.child(proto.name(), scope.extensions.0, position, None)?;
            self.pool.messages.push(empty_message(self.header(&context, scope.parent, proto.options().deprecated())));
            self.extensions.push(Pending { proto, index, context });
            children.extensions.push(index);
        }
        Ok(children)
    }

    fn declare_message(&mut self, message: Pending<'a, DescriptorProto>, parent: Option<u32>) -> Result {
        let Pending { proto, index, ref context } = message;
        let name = &context.full_name;
        let message_set = proto.options().message_set_wire_format();
        if message_set && !proto.field.is_empty() {
            refuse!(name, "a MessageSet can have only extensions, and no fields");
        }
        if context.features.syntax == Syntax::Proto3 && (message_set || !proto.extension_range.is_empty()) {
            refuse!(name, "proto3 has no extension ranges");
        }
        let reserved = proto.reserved_range.iter().map(|range| (range.start(), range.end()));
        let reserved = field_ranges(reserved, MAX_MESSAGE_SET_NUMBER, name)?;
        let max = if message_set { MAX_MESSAGE_SET_NUMBER } else { MAX_FIELD_NUMBER };
        let extensions =
            field_ranges(proto.extension_range.iter().map(|range| (range.start(), range.end())), max, name)?;
        disjoint([&reserved[..], &extensions[..]].concat(), name)?;

        self.pool.messages.push(MessageDef {
            reserved_ranges: Cow::Owned(reserved),
            reserved_names: Names::sorted(proto.reserved_name.clone()),
            extension_ranges: Cow::Owned(extensions),
            message_set,
            ..empty_message(self.header(context, parent, proto.options().deprecated()))
        });
        let members = proto.field.iter().map(|field| field.name()).chain(proto.oneof_decl.iter().map(|o| o.name()));
        members.into_iter().try_for_each(|member| self.define(context, member, Symbol::Member))?;
        let scope = Scope {
            parent: Some(index),
            messages: (DescriptorProto::NESTED_TYPE_FIELD_NUMBER, &proto.nested_type),
            enums: (DescriptorProto::ENUM_TYPE_FIELD_NUMBER, &proto.enum_type),
            extensions: (DescriptorProto::EXTENSION_FIELD_NUMBER, &proto.extension),
        };
        let children = self.declare_scope(context, scope)?;
        self.pool.messages[index as usize].children = Some(Box::new(children));
        self.messages.push(message);
        Ok(())
    }

    fn enumeration(&self, proto: &EnumDescriptorProto, context: &Context, parent: Option<u32>) -> Result<EnumDef> {
        let name = &context.full_name;
        match proto.value.first() {
            None => refuse!(name, "an enum needs at least one value"),
            Some(first) if first.number() != 0 && !context.features.closed => {
                refuse!(name, "the first value of an open enum must be 0")
            }
            Some(_) => {}
        }
        let reserved_ranges = disjoint(proto.reserved_range.iter().map(|r| r.start()..=r.end()).collect(), name)?;
        let reserved_names = Names::sorted(proto.reserved_name.clone());
        let (mut numbers, mut values) = (BTreeSet::new(), Vec::with_capacity(proto.value.len()));
        for (position, value) in proto.value.iter().enumerate() {
            let (number, alias) = (value.number(), !numbers.insert(value.number()));
            if alias && !proto.options().allow_alias() {
                refuse!(Conflict: join(name, value.name()), "the number {number} is taken, and `allow_alias` is not set");
            }
            if covers(&reserved_ranges, number) || reserved_names.contains(value.name()) {
                refuse!(join(name, value.name()), "its name or its number, {number}, is reserved");
            }
            let docs = self.member_docs(context, EnumDescriptorProto::VALUE_FIELD_NUMBER, position);
            let deprecated = value.options().deprecated();
            values.push(EnumValueDef {
                name: Cow::Owned(value.name().into()),
                number,
                docs,
                deprecated,
                alias,
                by_name: IndexEntry::BLANK,
                by_number: IndexEntry::BLANK,
            });
        }
        let by_name = index::of_names(values.iter().map(|value| &*value.name));
        let by_number = index::of(values.iter().map(|value| (value.number as u32, "")));
        for (value, entries) in values.iter_mut().zip(by_name.into_iter().zip(by_number)) {
            (value.by_name, value.by_number) = entries;
        }
        Ok(EnumDef {
            header: self.header(context, parent, proto.options().deprecated()),
            values: Cow::Owned(values),
            closed: context.features.closed,
            reserved_ranges: Cow::Owned(reserved_ranges),
            reserved_names,
            added_zero: false,
            null_value: well_known::is_null_value(name),
        })
    }
}

fn empty_message(header: Header) -> MessageDef {
    MessageDef {
        header,
        fields: Cow::Borrowed(&[]),
        oneofs: Cow::Borrowed(&[]),
        reserved_ranges: Cow::Borrowed(&[]),
        reserved_names: Names::Static(&[]),
        extension_ranges: Cow::Borrowed(&[]),
        message_set: false,
        extendee: None,
        unit: false,
        well_known: None,
        required: 0,
        children: None,
        rules: MessageRulesDef::Loaded(None),
        #[cfg(feature = "json")]
        json_keys: Default::default(),
        has_aliases: false,
        json_conflicts: false,
        #[cfg(feature = "json")]
        has_only_fields: false,
        has_checked_values: false,
    }
}

/// Checks and sorts ranges of field numbers, which descriptors give with exclusive ends.
fn field_ranges(bounds: impl Iterator<Item = (i32, i32)>, max: u32, message: &str) -> Result<Vec<RangeInclusive<u32>>> {
    let ranges = bounds.map(|(start, end)| {
        let last = i64::from(end) - 1;
        if start < 1 || end <= start || last > i64::from(max) {
            refuse!(message, "{start} to {last} is not a range of field numbers");
        }
        Ok(start as u32..=last as u32)
    });
    disjoint(ranges.collect::<Result<_>>()?, message)
}

/// Sorts ranges, and checks that none is empty or overlaps another.
fn disjoint<T: Copy + Ord + core::fmt::Display>(
    mut ranges: Vec<RangeInclusive<T>>,
    owner: &str,
) -> Result<Vec<RangeInclusive<T>>> {
    ranges.sort_unstable_by_key(|range| *range.start());
    if let Some(range) = ranges.iter().find(|range| range.is_empty()) {
        refuse!(owner, "the range {} to {} ends before it starts", range.start(), range.end());
    }
    if let Some(pair) = ranges.windows(2).find(|pair| pair[1].start() <= pair[0].end()) {
        refuse!(owner, "the number {} is in two reserved or extension ranges", pair[1].start());
    }
    Ok(ranges)
}
