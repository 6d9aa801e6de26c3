//! Which of Google's files declares each well-known type. Their contents come from our own declarations.

use alloc::{boxed::Box, format};

use super::collect::Item;
use crate::Message;
use crate::descriptor::names::camel_case;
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

impl OfficialFile {
    pub(super) fn path(&self) -> alloc::string::String {
        format!("google/protobuf/{}.proto", self.stem)
    }

    pub(super) fn is_descriptor_proto(&self) -> bool {
        self.stem == "descriptor"
    }

    pub(super) fn items<'p>(&self) -> impl DoubleEndedIterator<Item = Item<'p>> {
        self.declarations.iter().map(|declaration| -> Item<'p> { declaration() })
    }

    /// The options by which code generators find each language's own classes for these types.
    pub(super) fn options(&self) -> Box<FileOptions> {
        let class: alloc::string::String = camel_case(self.stem, true).collect();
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
