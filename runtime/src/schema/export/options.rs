//! Carries options from declarations into their export, and finds the extensions that declare the custom ones.
//!
//! The options that follow from a descriptor, such as `packed`, `deprecated` and the standard `features`, are not
//! carried: `lower` works them out again for the syntax that it writes. The features of one language, such as
//! `features.(pb.java)`, are extensions, and are carried as custom options are.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use super::Result;
use super::collect::{Item, Named};
use crate::descriptor::def::OptionTable;
use crate::descriptor::options::{entries_under, entry, if_kept};
use crate::descriptor::{
    DescriptorPool, EnumDescriptor, EnumValueDescriptor, ExtensionDescriptor, FieldDescriptor, Kind, MessageDescriptor,
    MethodDescriptor, OneofDescriptor, Scalar, SchemaError, ServiceDescriptor, Syntax,
};
use crate::well_known::descriptor::{
    EnumOptions, EnumValueOptions, FeatureSet, FieldOptions, FileOptions, MessageOptions, MethodOptions, OneofOptions,
    ServiceOptions,
};
use crate::{Message, UnknownFields, UnknownFieldsRef, UnknownValue};

/// A descriptor that has options.
pub(super) trait Carrier {
    type Options: Message;

    /// Those of its options that do not follow from it.
    fn carried(self) -> Result<Self::Options>;
}

macro_rules! carriers {
    ($($handle:ident: $options:ident $(without $($derived:ident),*)?;)*) => {$(
        impl Carrier for $handle<'_> {
            type Options = $options;

            fn carried(self) -> Result<$options> {
                let options = if_kept(self.options())?;
                Ok($options { $($($derived: None,)*)? features: custom_features(&options.features), ..options })
            }
        }
    )*};
}

carriers! {
    MessageDescriptor: MessageOptions without deprecated, message_set_wire_format, map_entry;
    FieldDescriptor: FieldOptions without deprecated, debug_redact, packed;
    OneofDescriptor: OneofOptions;
    EnumDescriptor: EnumOptions without deprecated, allow_alias;
    EnumValueDescriptor: EnumValueOptions without deprecated;
    ServiceDescriptor: ServiceOptions without deprecated;
    MethodDescriptor: MethodOptions without deprecated;
}

/// The extensions among `features`, if there are any.
fn custom_features(features: &Option<FeatureSet>) -> Option<FeatureSet> {
    let mut custom = FeatureSet::default();
    for field in features.as_ref()?.unknown.iter() {
        if FeatureSet::descriptor().is_extension_number(field.number) {
            custom.unknown.push(field.number, field.value);
        }
    }
    (custom != FeatureSet::default()).then_some(custom)
}

/// The carried options of one declaration, whatever their type.
pub(super) struct Encoded {
    /// Their key in a table of options.
    pub(super) key: String,
    pub(super) message: MessageDescriptor<'static>,
    pub(super) bytes: Vec<u8>,
}

impl Encoded {
    pub(super) fn new<O: Message>(key: impl FnOnce() -> String, options: &O) -> Option<Self> {
        let bytes = options.encode_to_vec();
        (!bytes.is_empty()).then(|| Self { key: key(), message: O::descriptor(), bytes })
    }

    /// For each custom option or feature that is set, the full name of the message that it extends, and its number.
    pub(super) fn custom(&self) -> Vec<(String, u32)> {
        let mut found = extensions_in(self.message, &self.bytes);
        found.extend(self.features().map(|bytes| extensions_in(FeatureSet::descriptor(), bytes)).unwrap_or_default());
        found
    }

    /// The encoded `features`, if any are set.
    pub(super) fn features(&self) -> Option<&[u8]> {
        let number = self.message.field_by_name("features")?.number();
        UnknownFieldsRef::from_bytes(&self.bytes).ok()?.iter().find_map(|field| match field.value {
            UnknownValue::Bytes(bytes) if field.number == number => Some(bytes),
            _ => None,
        })
    }
}

/// The extensions that are set in `bytes`, which are an encoded `message`.
fn extensions_in(message: MessageDescriptor<'_>, bytes: &[u8]) -> Vec<(String, u32)> {
    let fields = UnknownFieldsRef::from_bytes(bytes).unwrap_or_default();
    let mut numbers: Vec<_> = fields.iter().map(|field| field.number).collect();
    numbers.dedup();
    numbers.retain(|&number| message.is_extension_number(number));
    numbers.into_iter().map(|number| (message.full_name().into(), number)).collect()
}

/// The carried options of a declaration and of its members, where there are any.
pub(super) fn within(named: &Named<'_>) -> Result<Vec<Encoded>> {
    let mut found = Vec::new();
    let key =
        |member: Option<&str>| member.map_or(named.full_name.clone(), |member| format!("{}.{member}", named.full_name));
    macro_rules! add {
        ($own:expr $(, $members:expr)*) => {{
            found.extend(Encoded::new(|| key(None), &$own.carried()?));
            $(for member in $members {
                found.extend(Encoded::new(|| key(Some(member.name())), &member.carried()?));
            })*
        }};
    }
    match named.item {
        Item::Message(message) => add!(message, message.fields(), message.oneofs()),
        Item::Enum(enumeration) => add!(enumeration, enumeration.values()),
        Item::Extension(extension) => add!(extension.field()),
        Item::Service(service) => add!(service, service.methods()),
    }
    Ok(found)
}

/// What is known of the file that a declaration was loaded or imported from.
#[derive(Clone, Default)]
pub(super) struct SourceFile {
    pub(super) syntax: Option<Syntax>,
    pub(super) options: FileOptions,
}

impl SourceFile {
    pub(super) fn of(item: Item<'_>) -> Result<Self> {
        match (item.file(), item.file_name(), item.header().option_table()) {
            (Some(file), ..) => {
                let options = file.options();
                let options = FileOptions { features: custom_features(&options.features), ..options };
                Ok(Self { syntax: Some(file.syntax()), options })
            }
            (_, Some(path), Some(table)) => Self::from_table(table, path).map_err(|error| error.in_file(path)),
            _ => Ok(Self::default()),
        }
    }

    fn from_table(table: OptionTable, path: &str) -> Result<Self> {
        let (mut syntax, mut standard, mut other) = (None, UnknownFields::default(), &[][..]);
        for (name, value) in entries_under(table, &format!("{path}:")) {
            let field = FileOptions::descriptor().field_by_name(name);
            let text = String::from_utf8_lossy(value);
            match (name, &*text, field.map(|field| (field.number(), field.kind()))) {
                ("", ..) => other = value,
                ("syntax", "proto2", _) => syntax = Some(Syntax::Proto2),
                ("syntax", "proto3", _) => syntax = Some(Syntax::Proto3),
                ("syntax", "editions", _) => syntax = Some(Syntax::Edition2023),
                ("syntax", "2024", _) => syntax = Some(Syntax::Edition2024),
                (_, _, Some((number, Kind::Scalar(Scalar::String)))) => {
                    _ = standard.push(number, UnknownValue::Bytes(value))
                }
                (_, "true" | "false", Some((number, Kind::Scalar(Scalar::Bool)))) => {
                    standard.push(number, UnknownValue::Varint((text == "true").into()));
                }
                _ => refuse!(Malformed: "", "its table of options has `{name}` = {text:?}, which no file can have"),
            }
        }
        let options = FileOptions::decode(&[standard.as_bytes(), other].concat());
        Ok(Self { syntax, options: options.map_err(|error| SchemaError::malformed("", "encoded options", &error))? })
    }
}

/// The extensions that declare custom options, and that a schema need not name itself: those in the tables of imported
/// types.
#[derive(Default)]
pub(super) struct TablePools(BTreeMap<usize, DescriptorPool>);

impl TablePools {
    pub(super) fn of(declarations: &[Named<'_>]) -> Result<Self> {
        let mut pools = BTreeMap::new();
        for named in declarations {
            let Some(table) = named.item.header().option_table() else { continue };
            if let alloc::collections::btree_map::Entry::Vacant(slot) = pools.entry(table.as_ptr().addr()) {
                if let Some([_, (key, _)]) = table.windows(2).find(|pair| pair[0].0 >= pair[1].0) {
                    refuse!(
                        &named.full_name,
                        "its table of options must be sorted by key, and {key:?} is out of order"
                    );
                }
                slot.insert(DescriptorPool::decode(entry(table, ":").unwrap_or_default())?);
            }
        }
        Ok(Self(pools))
    }

    /// The extensions that declare the custom ones among `options`, as far as the source of `item` has them.
    pub(super) fn declaring<'p>(&'p self, item: Item<'p>, options: &[Encoded]) -> Vec<ExtensionDescriptor<'p>> {
        let imported = || self.0.get(&item.header().option_table()?.as_ptr().addr());
        let Some(pool) = item.file().map(|file| file.pool).or_else(imported) else { return Vec::new() };
        let custom = options.iter().flat_map(Encoded::custom);
        custom.filter_map(|(extendee, number)| pool.extension_by_number(&extendee, number)).collect()
    }
}
