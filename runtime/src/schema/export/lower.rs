//! Writes one laid-out file as a `FileDescriptorProto`, as protoc would: with map entries, the oneofs that proto3
//! invents for `optional`, absolute type names and JSON names. Docs become source info.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{boxed::Box, format, string::String, vec, vec::Vec};

use super::collect::{Item, Named};
use super::compare::usable_names;
use super::layout::{File, Layout};
use super::options::{Carrier, within};
use super::{Result, dialect};
use crate::descriptor::literal::default_text;
use crate::descriptor::names::{SCALAR_TYPES, camel_case, merged, split};
use crate::descriptor::{
    EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, Scalar, ServiceDescriptor, Shape, Syntax,
};
use crate::well_known::descriptor::descriptor_proto::{ExtensionRange, ReservedRange};
use crate::well_known::descriptor::enum_descriptor_proto::EnumReservedRange;
use crate::well_known::descriptor::field_descriptor_proto::{Label, Type};
use crate::well_known::descriptor::source_code_info::Location;
use crate::well_known::descriptor::*;

/// The `options` of a declaration: absent unless one of them is set.
fn options<T: Default + PartialEq>(options: T) -> Option<Box<T>> {
    (options != T::default()).then(|| Box::new(options))
}

fn flag(set: bool) -> Option<bool> {
    set.then_some(true)
}

pub(super) fn file(layout: &Layout<'_>, file: &File<'_>) -> Result<FileDescriptorProto> {
    let (mut declarations, mut stack) = (Vec::new(), file.nodes.clone());
    while let Some(node) = stack.pop() {
        declarations.extend(&layout.nodes[node].named);
        stack.extend(&layout.nodes[node].children);
    }
    let mut has_features = file.source.options.features.is_some();
    for named in &declarations {
        has_features |= within(named)?.iter().any(|options| options.features().is_some());
    }
    let syntax = dialect::choose(&declarations, file.source.syntax.filter(|_| file.official.is_none()), has_features);
    let mut writer = Writer { layout, syntax, locations: Vec::new() };
    let lists = [
        FileDescriptorProto::MESSAGE_TYPE_FIELD_NUMBER,
        FileDescriptorProto::ENUM_TYPE_FIELD_NUMBER,
        FileDescriptorProto::EXTENSION_FIELD_NUMBER,
    ];
    let scope = writer.scope(&file.nodes, &[], lists)?;
    let documented = file.official.is_none() && !writer.locations.is_empty();
    Ok(FileDescriptorProto {
        name: Some(file.path.clone()),
        package: Some(file.package).filter(|package| !package.is_empty()).map(String::from),
        dependency: file.imports.iter().cloned().collect(),
        message_type: scope.messages,
        enum_type: scope.enums,
        extension: scope.extensions,
        service: scope.services,
        options: file.official.map(|official| official.options()).or_else(|| {
            // An edition has a feature for this, and refuses the option.
            let java_string_check_utf8 =
                file.source.options.java_string_check_utf8.filter(|_| syntax < Syntax::Edition2023);
            let features = dialect::file_features(syntax, file.source.options.features.clone());
            options(FileOptions { java_string_check_utf8, features, ..file.source.options.clone() })
        }),
        source_code_info: documented.then(|| SourceCodeInfo { location: writer.locations, ..Default::default() }),
        syntax: match syntax {
            Syntax::Proto2 => None,
            Syntax::Proto3 => Some("proto3".into()),
            _ => Some("editions".into()),
        },
        edition: match syntax {
            Syntax::Proto2 | Syntax::Proto3 => None,
            Syntax::Edition2023 => Some(Edition::Edition2023),
            Syntax::Edition2024 => Some(Edition::Edition2024),
        },
        ..Default::default()
    })
}

struct Writer<'a, 'p> {
    layout: &'a Layout<'p>,
    syntax: Syntax,
    locations: Vec<Location>,
}

/// The declarations in a file or a message.
#[derive(Default)]
struct Scope {
    messages: Vec<DescriptorProto>,
    enums: Vec<EnumDescriptorProto>,
    extensions: Vec<FieldDescriptorProto>,
    services: Vec<ServiceDescriptorProto>,
}

/// The path of item `index` in the list that has field number `list` at `path`.
fn step(path: &[i32], list: u32, index: usize) -> Vec<i32> {
    [path, &[list as i32, index as i32]].concat()
}

impl<'p> Writer<'_, 'p> {
    fn document(&mut self, path: Vec<i32>, docs: &str) {
        let lines =
            docs.trim_end().lines().map(|line| if line.is_empty() { "\n".into() } else { format!(" {line}\n") });
        let comment: String = lines.collect();
        if !comment.is_empty() {
            // There is no text to point into, but runtimes insist on a span.
            self.locations.push(Location {
                path,
                span: vec![0; 3],
                leading_comments: Some(comment),
                ..Default::default()
            });
        }
    }

    /// `lists` are the field numbers of the messages, enums and extensions in the declaration at `path`.
    fn scope(&mut self, nodes: &[usize], path: &[i32], lists: [u32; 3]) -> Result<Scope> {
        let (layout, mut scope) = (self.layout, Scope::default());
        for node in nodes.iter().map(|&node| &layout.nodes[node]) {
            let name = Some(String::from(split(&node.full_name).1));
            match node.named.as_ref().map(|named| (named, named.item)) {
                Some((_, Item::Enum(enumeration))) => {
                    // In proto2, protoc only warns of such names.
                    if self.syntax != Syntax::Proto2 {
                        check_value_names(enumeration)?;
                    }
                    let proto = self.enumeration(enumeration, step(path, lists[1], scope.enums.len()))?;
                    scope.enums.push(EnumDescriptorProto { name, ..proto });
                }
                Some((named, Item::Extension(extension))) => {
                    let (field, holder) = (extension.field(), extension.holder());
                    let docs = if holder.docs().is_empty() { field.docs() } else { holder.docs() };
                    self.document(step(path, lists[2], scope.extensions.len()), docs);
                    let mut proto = self.field(named, field)?;
                    if holder.is_deprecated() {
                        proto.options_mut().deprecated = Some(true);
                    }
                    if field.is_map() {
                        refuse!(&node.full_name, "an extension cannot be a map; put the map in a message");
                    }
                    proto.json_name = Some(camel_case(split(&node.full_name).1, false).collect());
                    let extendee = Some(format!(".{}", extension.extendee().full_name()));
                    scope.extensions.push(FieldDescriptorProto { name, extendee, ..proto });
                }
                Some((_, Item::Service(_))) if !path.is_empty() => {
                    refuse!(&node.full_name, "a service cannot be nested; take the dots out of its name")
                }
                Some((_, Item::Service(service))) => {
                    let path = step(path, FileDescriptorProto::SERVICE_FIELD_NUMBER, scope.services.len());
                    scope.services.push(ServiceDescriptorProto { name, ..self.service(service, path)? });
                }
                message => {
                    let path = step(path, lists[0], scope.messages.len());
                    let lists = [
                        DescriptorProto::NESTED_TYPE_FIELD_NUMBER,
                        DescriptorProto::ENUM_TYPE_FIELD_NUMBER,
                        DescriptorProto::EXTENSION_FIELD_NUMBER,
                    ];
                    let Scope { messages, enums, extensions, .. } = self.scope(&node.children, &path, lists)?;
                    let mut proto = DescriptorProto {
                        name,
                        nested_type: messages,
                        enum_type: enums,
                        extension: extensions,
                        ..Default::default()
                    };
                    match message {
                        Some((named, Item::Message(message))) => self.message(&mut proto, named, message, path)?,
                        _ => self.document(path, "Only a scope for what is nested in it."),
                    }
                    scope.messages.push(proto);
                }
            }
        }
        Ok(scope)
    }

    /// Completes `proto`, which has its name and nested declarations.
    fn message(
        &mut self,
        proto: &mut DescriptorProto,
        named: &Named<'p>,
        message: MessageDescriptor<'p>,
        path: Vec<i32>,
    ) -> Result {
        let fields = message.declared_fields();
        let mut names: BTreeSet<String> = fields.iter().map(|field| field.name().into()).collect();
        for oneof in message.oneofs() {
            self.document(step(&path, DescriptorProto::ONEOF_DECL_FIELD_NUMBER, oneof.index()), oneof.docs());
            names.insert(oneof.name().into());
            proto.oneof_decl.push(OneofDescriptorProto {
                name: Some(oneof.name().into()),
                options: options(oneof.carried()?),
                ..Default::default()
            });
        }
        for field in members_together(fields) {
            self.document(step(&path, DescriptorProto::FIELD_FIELD_NUMBER, proto.field.len()), field.docs());
            let mut written = self.field(named, field)?;
            if let Some(key) = field.map_key() {
                let entry = map_entry(field, key, &written)?;
                (written.r#type, written.type_name) =
                    (Some(Type::Message), Some(format!(".{}.{}", named.full_name, entry.name())));
                proto.nested_type.push(entry);
            }
            if self.syntax == Syntax::Proto3 && dialect::is_proto3_optional(field) {
                let mut name = format!("_{}", field.name().strip_prefix('_').unwrap_or(field.name()));
                while !names.insert(name.clone()) {
                    name.insert(0, 'X');
                }
                (written.proto3_optional, written.oneof_index) = (Some(true), Some(proto.oneof_decl.len() as i32));
                proto.oneof_decl.push(OneofDescriptorProto { name: Some(name), ..Default::default() });
            }
            proto.field.push(written);
        }
        let bounds = |ranges| merged(ranges).into_iter().map(|r| (Some(*r.start() as i32), Some((r.end() + 1) as i32)));
        proto.reserved_range.extend(bounds(message.reserved_ranges()).map(|(start, end)| ReservedRange {
            start,
            end,
            ..Default::default()
        }));
        proto.extension_range.extend(bounds(message.extension_ranges()).map(|(start, end)| ExtensionRange {
            start,
            end,
            ..Default::default()
        }));
        proto.reserved_name.extend(usable_names(message.reserved_names()).into_iter().map(String::from));
        let carried = message.carried()?;
        proto.options = options(MessageOptions {
            message_set_wire_format: flag(message.is_message_set()),
            deprecated: flag(message.is_deprecated()),
            features: dialect::message_features(message, self.syntax, carried.features.clone()),
            ..carried
        });
        self.document(path, message.docs());
        Ok(())
    }

    /// A field of `owner`. A map is still given the type of its values.
    fn field(&self, owner: &Named<'p>, field: FieldDescriptor<'p>) -> Result<FieldDescriptorProto> {
        let (proto2, carried) = (self.syntax == Syntax::Proto2, field.carried()?);
        Ok(FieldDescriptorProto {
            name: Some(field.name().into()),
            number: Some(field.number() as i32),
            label: Some(match field.shape() {
                Shape::Repeated { .. } | Shape::Map { .. } => Label::Repeated,
                _ if proto2 && field.is_marked_required() => Label::Required,
                _ => Label::Optional,
            }),
            r#type: match field.kind() {
                Kind::Scalar(scalar) => scalar_type(scalar),
                Kind::Enum(_) => Some(Type::Enum),
                Kind::Message(_) => Some(if proto2 && field.is_group() { Type::Group } else { Type::Message }),
            },
            type_name: owner.type_of(field).map(|named| format!(".{}", named.full_name)),
            default_value: default_text(field),
            oneof_index: field.oneof().map(|oneof| oneof.index() as i32),
            json_name: Some(field.json_name().into()),
            options: options(FieldOptions {
                packed: dialect::packed_option(field, self.syntax),
                deprecated: flag(field.is_deprecated()),
                debug_redact: flag(field.is_redacted()),
                features: dialect::field_features(field, self.syntax, carried.features.clone()),
                ..carried
            }),
            ..Default::default()
        })
    }

    fn enumeration(&mut self, enumeration: EnumDescriptor<'p>, path: Vec<i32>) -> Result<EnumDescriptorProto> {
        // The default must come first, wherever Rust declares it.
        let mut values: Vec<_> = enumeration.values().collect();
        let default = values.iter().position(|value| value.number() == enumeration.default_number());
        values[..default.map_or(0, |position| position + 1)].rotate_right(usize::from(default.is_some()));

        let carried = enumeration.carried()?;
        let mut proto = EnumDescriptorProto {
            reserved_range: (merged(enumeration.reserved_ranges()).into_iter())
                .map(|r| EnumReservedRange {
                    start: Some(*r.start() as i32),
                    end: Some(*r.end() as i32),
                    ..Default::default()
                })
                .collect(),
            reserved_name: usable_names(enumeration.reserved_names()).into_iter().map(String::from).collect(),
            options: options(EnumOptions {
                allow_alias: flag(values.iter().any(|value| value.is_alias())),
                deprecated: flag(enumeration.is_deprecated()),
                features: dialect::enum_features(enumeration, self.syntax, carried.features.clone()),
                ..carried
            }),
            ..Default::default()
        };
        if let Some(name) = dialect::added_zero(enumeration) {
            let docs = "Protobuf needs a value 0. The Rust enum has no such variant.";
            self.document(step(&path, EnumDescriptorProto::VALUE_FIELD_NUMBER, 0), docs);
            proto.value.push(EnumValueDescriptorProto { name: Some(name), number: Some(0), ..Default::default() });
        }
        for value in values {
            self.document(step(&path, EnumDescriptorProto::VALUE_FIELD_NUMBER, proto.value.len()), value.docs());
            proto.value.push(EnumValueDescriptorProto {
                name: Some(value.name().into()),
                number: Some(value.number()),
                options: options(EnumValueOptions { deprecated: flag(value.is_deprecated()), ..value.carried()? }),
                ..Default::default()
            });
        }
        self.document(path, enumeration.docs());
        Ok(proto)
    }

    fn service(&mut self, service: ServiceDescriptor<'p>, path: Vec<i32>) -> Result<ServiceDescriptorProto> {
        let method = service.methods().map(|method| {
            self.document(step(&path, ServiceDescriptorProto::METHOD_FIELD_NUMBER, method.index()), method.docs());
            Ok(MethodDescriptorProto {
                name: Some(method.name().into()),
                input_type: Some(format!(".{}", method.input().full_name())),
                output_type: Some(format!(".{}", method.output().full_name())),
                client_streaming: flag(method.is_client_streaming()),
                server_streaming: flag(method.is_server_streaming()),
                options: options(MethodOptions { deprecated: flag(method.is_deprecated()), ..method.carried()? }),
                ..Default::default()
            })
        });
        let method = method.collect::<Result<_>>()?;
        self.document(path, service.docs());
        let options = options(ServiceOptions { deprecated: flag(service.is_deprecated()), ..service.carried()? });
        Ok(ServiceDescriptorProto { method, options, ..Default::default() })
    }
}

/// Moves the members of each oneof up to its first: protobuf needs them side by side.
fn members_together(fields: Vec<FieldDescriptor<'_>>) -> Vec<FieldDescriptor<'_>> {
    let mut starts = BTreeMap::new();
    let mut placed: Vec<_> = (0_usize..)
        .zip(fields)
        .map(|(at, field)| (field.oneof().map_or(at, |oneof| *starts.entry(oneof.index()).or_insert(at)), field))
        .collect();
    placed.sort_by_key(|&(at, _)| at);
    placed.into_iter().map(|(_, field)| field).collect()
}

/// Some languages strip an enum's name from its values and change their case, so protoc refuses values that would
/// then have one name.
fn check_value_names(enumeration: EnumDescriptor<'_>) -> Result {
    let prefix = enumeration.name().replace('_', "").to_ascii_lowercase();
    let mut seen = BTreeMap::<String, _>::new();
    for value in enumeration.values() {
        let name = value.name().to_ascii_lowercase();
        let rest = prefix.chars().try_fold(&*name, |rest, letter| rest.trim_start_matches('_').strip_prefix(letter));
        let short = rest.map(|rest| rest.trim_start_matches('_')).filter(|rest| !rest.is_empty()).unwrap_or(&name);
        let first = *seen.entry(camel_case(short, true).collect()).or_insert(value);
        if first.number() != value.number() {
            refuse!(Conflict:
                format_args!("{value:?}"),
                "it differs from {} only in case or by the enum's name as a prefix; \
                 rename one with `#[value(name = \"...\")]`",
                first.name()
            );
        }
    }
    Ok(())
}

fn scalar_type(scalar: Scalar) -> Option<Type> {
    SCALAR_TYPES.iter().find(|(listed, _)| *listed == scalar).map(|&(_, tag)| tag)
}

/// The entry message of the map `field`, whose values have the type of `value`.
fn map_entry(field: FieldDescriptor<'_>, key: Scalar, value: &FieldDescriptorProto) -> Result<DescriptorProto> {
    if field.is_group() {
        refuse!(field.full_name(), "the values of a map cannot be groups; remove `group`");
    }
    if let Some(values) = field.kind().as_enum().filter(|values| values.default_number() != 0) {
        refuse!(field.full_name(), "an enum in a map must start with 0; declare such a variant first in {values:?}");
    }
    let part = |name: &str, number, r#type, type_name| {
        let (name, json_name) = (Some(name.into()), Some(name.into()));
        FieldDescriptorProto {
            name,
            json_name,
            number: Some(number),
            label: Some(Label::Optional),
            r#type,
            type_name,
            ..Default::default()
        }
    };
    Ok(DescriptorProto {
        name: Some(camel_case(field.name(), true).chain("Entry".chars()).collect()),
        field: vec![part("key", 1, scalar_type(key), None), part("value", 2, value.r#type, value.type_name.clone())],
        options: options(MessageOptions { map_entry: Some(true), ..Default::default() }),
        ..Default::default()
    })
}
