//! Which of Google's files declares each well-known type. Their contents come from our own declarations,
//! unless a project has changed its copy.

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, vec::Vec};

use super::collect::{Item, Named};
use crate::Message;
use crate::descriptor::names::{camel_case, covers};
use crate::descriptor::{DescriptorPool, FieldDescriptor, Kind};
use crate::reflect::DescribedEnum;
use crate::well_known as w;
use crate::well_known::descriptor::{self as d, FileOptions};

const PACKAGE: &str = "google.protobuf";

/// The file `google/protobuf/<stem>.proto`.
pub(crate) struct OfficialFile {
    stem: &'static str,
    /// The top-level declarations, and any nested ones that those do not reach.
    declarations: &'static [fn() -> Item<'static>],
}

fn message<M: Message>() -> Item<'static> {
    Item::Message(M::descriptor())
}

fn enumeration<E: DescribedEnum>() -> Item<'static> {
    Item::Enum(E::descriptor())
}

static FILES: [OfficialFile; 11] = [
    OfficialFile { stem: "any", declarations: &[message::<w::Any>] },
    OfficialFile { stem: "api", declarations: &[message::<w::Api>, message::<w::Method>, message::<w::Mixin>] },
    OfficialFile { stem: "duration", declarations: &[message::<w::Duration>] },
    OfficialFile { stem: "empty", declarations: &[message::<w::Empty>] },
    OfficialFile { stem: "field_mask", declarations: &[message::<w::FieldMask>] },
    OfficialFile { stem: "source_context", declarations: &[message::<w::SourceContext>] },
    OfficialFile {
        stem: "struct",
        declarations: &[
            message::<w::Struct>,
            message::<w::Value>,
            message::<w::ListValue>,
            enumeration::<w::NullValue>,
        ],
    },
    OfficialFile { stem: "timestamp", declarations: &[message::<w::Timestamp>] },
    OfficialFile {
        stem: "type",
        declarations: &[
            message::<w::Type>,
            message::<w::Field>,
            message::<w::Enum>,
            message::<w::EnumValue>,
            message::<w::Option>,
            enumeration::<w::Syntax>,
        ],
    },
    OfficialFile {
        stem: "wrappers",
        declarations: &[
            message::<w::DoubleValue>,
            message::<w::FloatValue>,
            message::<w::Int64Value>,
            message::<w::UInt64Value>,
            message::<w::Int32Value>,
            message::<w::UInt32Value>,
            message::<w::BoolValue>,
            message::<w::StringValue>,
            message::<w::BytesValue>,
        ],
    },
    OfficialFile {
        stem: "descriptor",
        declarations: &[
            message::<d::FileDescriptorSet>,
            message::<d::FileDescriptorProto>,
            message::<d::DescriptorProto>,
            message::<d::ExtensionRangeOptions>,
            message::<d::FieldDescriptorProto>,
            message::<d::OneofDescriptorProto>,
            message::<d::EnumDescriptorProto>,
            message::<d::EnumValueDescriptorProto>,
            message::<d::ServiceDescriptorProto>,
            message::<d::MethodDescriptorProto>,
            message::<d::FileOptions>,
            message::<d::MessageOptions>,
            message::<d::FieldOptions>,
            message::<d::OneofOptions>,
            message::<d::EnumOptions>,
            message::<d::EnumValueOptions>,
            message::<d::ServiceOptions>,
            message::<d::MethodOptions>,
            message::<d::UninterpretedOption>,
            message::<d::FeatureSet>,
            message::<d::feature_set::VisibilityFeature>,
            message::<d::FeatureSetDefaults>,
            message::<d::SourceCodeInfo>,
            message::<d::GeneratedCodeInfo>,
            enumeration::<d::Edition>,
            enumeration::<d::SymbolVisibility>,
        ],
    },
];

pub(super) fn by_path(path: &str) -> Option<&'static OfficialFile> {
    let stem = path.strip_prefix("google/protobuf/")?.strip_suffix(".proto")?;
    FILES.iter().find(|file| file.stem == stem)
}

/// Whether this is the import path of a file that comes with protoc, and so is not exported as text.
pub(crate) fn is_official_file(path: &str) -> bool {
    by_path(path).is_some()
}

/// The file that declares the type of this full name, or the type that encloses it.
pub(super) fn declaring(full_name: &str) -> Option<&'static OfficialFile> {
    let outermost = full_name.strip_prefix(PACKAGE)?.strip_prefix('.')?.split('.').next()?;
    FILES.iter().find(|file| file.items().any(|item| item.full_name()[PACKAGE.len() + 1..] == *outermost))
}

/// Whether protoc has this file as it is, so that it need not be exported as text.
#[cfg(feature = "export")]
pub(super) fn comes_with_protoc(file: crate::descriptor::FileDescriptor<'_>) -> bool {
    let Some(official) = by_path(file.name()) else {
        let stem = file.name().strip_prefix("google/protobuf/").and_then(|name| name.strip_suffix("_features.proto"));
        return matches!(stem, Some("cpp" | "c_sharp" | "go" | "java"));
    };
    let ours = official.all_items();
    super::Schema::new()
        .file(file)
        .roots
        .into_iter()
        .all(|copy| ours.get(&*copy.full_name()).is_some_and(|it| fits(copy, *it)))
}

/// Whether `ours` can stand for `theirs`, which has the same name: it must have all that `theirs` has. So an older copy,
/// which lacks some fields, fits. A type with a form of its own in JSON has never had other fields, and must have them
/// all.
pub(crate) fn fits(theirs: Item<'_>, ours: Item<'_>) -> bool {
    match (theirs, ours) {
        (Item::Message(theirs), Item::Message(ours)) => {
            theirs.well_known() == ours.well_known()
                && theirs.fields().all(|field| match ours.field_by_number(field.number()) {
                    Some(our_field) => same_field(field, our_field),
                    None => covers(ours.reserved_ranges(), field.number()),
                })
        }
        (Item::Enum(theirs), Item::Enum(ours)) => theirs
            .values()
            .all(|value| ours.value_by_name(value.name()).is_some_and(|it| it.number() == value.number())),
        _ => false,
    }
}

fn same_field(theirs: FieldDescriptor<'_>, ours: FieldDescriptor<'_>) -> bool {
    let type_name = |kind: Kind<'_>| match kind {
        Kind::Scalar(scalar) => String::from(scalar.name()),
        Kind::Enum(enumeration) => format!(".{}", enumeration.full_name()),
        Kind::Message(message) => format!(".{}", message.full_name()),
    };
    (theirs.name(), theirs.json_name(), theirs.is_list()) == (ours.name(), ours.json_name(), ours.is_list())
        && (theirs.map_key(), theirs.has_presence()) == (ours.map_key(), ours.has_presence())
        && type_name(theirs.kind()) == type_name(ours.kind())
}

/// The message or enum of this full name in `pool`.
pub(super) fn copy_in<'p>(pool: &'p DescriptorPool, full_name: &str) -> Option<Item<'p>> {
    pool.message(full_name).map(Item::Message).or_else(|| pool.enumeration(full_name).map(Item::Enum))
}

impl OfficialFile {
    pub(super) fn path(&self) -> String {
        format!("google/protobuf/{}.proto", self.stem)
    }

    pub(super) fn is_descriptor_proto(&self) -> bool {
        self.stem == "descriptor"
    }

    pub(super) fn items<'p>(&self) -> impl DoubleEndedIterator<Item = Item<'p>> {
        self.declarations.iter().map(|declaration| -> Item<'p> { declaration() })
    }

    /// Our declarations of it, nested ones included, and of what they use, by their full names.
    pub(super) fn all_items<'p>(&self) -> BTreeMap<String, Item<'p>> {
        let (mut all, mut pending) = (BTreeMap::new(), self.items().map(Named::new).collect::<Vec<_>>());
        while let Some(next) = pending.pop() {
            if all.insert(next.full_name.clone(), next.item).is_none() {
                pending.extend(next.references());
            }
        }
        all
    }

    /// The options by which code generators find each language's own classes for these types.
    pub(super) fn options(&self) -> Box<FileOptions> {
        let class: String = camel_case(self.stem, true).collect();
        let (class, go, csharp, multiple) = match self.stem {
            "descriptor" => (format!("{class}Protos"), "", "Reflection", None),
            _ => (format!("{class}Proto"), "known/", "WellKnownTypes", Some(true)),
        };
        Box::new(FileOptions {
            java_package: Some("com.google.protobuf".into()),
            java_outer_classname: Some(class),
            java_multiple_files: multiple,
            go_package: Some(format!("google.golang.org/protobuf/types/{go}{}pb", self.stem.replace('_', ""))),
            objc_class_prefix: Some("GPB".into()),
            csharp_namespace: Some(format!("Google.Protobuf.{csharp}")),
            ..Default::default()
        })
    }
}
