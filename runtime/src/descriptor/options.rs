//! The options of each kind of declaration, as the messages of `descriptor.proto`.
//!
//! A loaded declaration's are in its file's proto. A derived one's are in the table that its derive's `options` names,
//! under these keys:
//!
//! | Key | Value |
//! |---|---|
//! | a full name; for an enum's value, that of the enum, a dot and its own | its options, encoded |
//! | a file's path, a colon and the name of a standard option | its value, as text |
//! | a file's path and `:syntax` | `proto2`, `proto3`, `editions` for edition 2023, or `2024` |
//! | a file's path and a colon | its other options, encoded |
//! | a colon | a `FileDescriptorSet` that declares the custom options |

use alloc::{boxed::Box, format};

use super::declaration::Source;
use super::def::{Header, OptionTable, OptionsDef, Origin};
use super::{
    EnumDescriptor, EnumValueDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor, MethodDescriptor,
    OneofDescriptor, SchemaError, SchemaErrorKind, ServiceDescriptor,
};
use crate::DecodeOwned;
use crate::well_known::descriptor::{
    DescriptorProto, EnumDescriptorProto, EnumOptions, EnumValueOptions, FieldOptions, FileDescriptorProto,
    FileOptions, MessageOptions, MethodOptions, OneofOptions, ServiceDescriptorProto, ServiceOptions,
};

type Result<T> = core::result::Result<T, SchemaError>;

/// The entries of `table` whose keys start with `prefix`, without it.
pub(crate) fn entries_under(table: OptionTable, prefix: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let from = &table[table.partition_point(|(key, _)| *key < prefix)..];
    from.iter().map_while(move |&(key, value)| Some((key.strip_prefix(prefix)?, value)))
}

/// The value of `key` in `table`.
pub(crate) fn entry(table: OptionTable, key: &str) -> Option<&'static [u8]> {
    entries_under(table, key).next().filter(|(rest, _)| rest.is_empty()).map(|(_, value)| value)
}

impl Header {
    /// The table that has the options of a derived type and its members.
    pub(crate) fn option_table(&self) -> Option<OptionTable> {
        match self.origin {
            Origin::Derived { options: OptionsDef::Table(table), .. } => Some(table),
            _ => None,
        }
    }

    /// The options of a derived declaration, or of its `member`, as its table has them.
    fn listed_options<O: DecodeOwned>(&self, member: Option<&str>) -> Result<O> {
        let key =
            || member.map_or_else(|| self.full_name.as_ref().into(), |member| format!("{}.{member}", self.full_name));
        if let Origin::Derived { options: OptionsDef::Dropped, .. } = self.origin {
            refuse!(Unsupported: key(), "its options are kept only with tagwire's feature `options`");
        }
        let bytes = self.option_table().and_then(|table| entry(table, &key())).unwrap_or_default();
        O::decode(bytes).map_err(|error| SchemaError::malformed(key(), "encoded options", &error))
    }

    /// The proto of a loaded declaration: one of a file's or a message's list of its kind.
    fn proto<'p, T>(
        &self,
        pool: Source<'p>,
        in_file: fn(&FileDescriptorProto) -> &[T],
        in_message: fn(&DescriptorProto) -> &[T],
    ) -> Option<&'p T> {
        let (Origin::Loaded { file, parent, position }, Some(pool)) = (self.origin, pool) else { return None };
        match parent {
            Some(parent) => in_message(pool.message_at(parent).proto()?).get(position as usize),
            None => in_file(pool.file_at(file).proto()).get(position as usize),
        }
    }
}

/// A copy of the options in a proto.
fn copy<O: Clone + Default>(options: &Option<Box<O>>) -> Result<O> {
    Ok(options.as_deref().cloned().unwrap_or_default())
}

/// `options`, or none if they are left out of this build.
pub(crate) fn if_kept<O: Default>(options: Result<O>) -> Result<O> {
    options.or_else(|error| if error.kind() == SchemaErrorKind::Unsupported { Ok(O::default()) } else { Err(error) })
}

impl FileDescriptor<'_> {
    /// Its options, such as `go_package`.
    pub fn options(self) -> FileOptions {
        self.proto().options.as_deref().cloned().unwrap_or_default()
    }
}

impl<'p> MessageDescriptor<'p> {
    fn proto(self) -> Option<&'p DescriptorProto> {
        let is_message = self.def.extendee.is_none();
        self.def.header.proto(self.pool.filter(|_| is_message), |file| &file.message_type, |outer| &outer.nested_type)
    }

    /// Its options, standard and custom. [`FieldDescriptor::options`] has an example, and says when this fails.
    #[allow(clippy::missing_errors_doc)]
    pub fn options(self) -> Result<MessageOptions> {
        match self.proto() {
            Some(proto) => copy(&proto.options),
            // What is listed under an extension's name is for its field.
            None if self.def.extendee.is_some() => Ok(MessageOptions::default()),
            None => Ok(MessageOptions {
                deprecated: self.is_deprecated().then_some(true),
                ..self.def.header.listed_options(None)?
            }),
        }
    }
}

impl FieldDescriptor<'_> {
    /// Its options. A custom option is an extension of them: read it with `get_extension` if it has a Rust type, and
    /// with `get_dynamic_extension` if it is in a pool.
    ///
    /// A derived field has `deprecated`, `debug_redact`, and those that it was imported with. What decides its
    /// encoding, such as `packed` and `features`, is in its [`shape`](Self::shape) and is not repeated here.
    ///
    /// ```
    /// use tagwire::reflect::prelude::*;
    /// use tagwire::well_known::descriptor::FieldOptions;
    /// use tagwire::{Extension, Message};
    ///
    /// #[derive(Extension)]
    /// #[extension(extends = FieldOptions)]
    /// struct Unit(#[field(50001)] Option<String>);
    ///
    /// #[derive(Message)]
    /// struct User { #[field(1, redact)] password: String }
    ///
    /// let options = User::descriptor().field_by_name("password").unwrap().options()?;
    /// assert!(options.debug_redact());
    /// assert_eq!(options.get_extension::<Unit>()?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Never for a loaded field. For an imported one, if its table of options has been damaged, or if the program does
    /// not carry the table, which takes one of the features `options`, `export` and `tonic`.
    pub fn options(self) -> Result<FieldOptions> {
        let (owner, is_extension) = (self.owner, self.owner.def.extendee.is_some());
        let proto = match is_extension {
            true => owner.def.header.proto(owner.pool, |file| &file.extension, |outer| &outer.extension),
            false => owner.proto().and_then(|proto| proto.field.get(self.def.position.0 as usize)),
        };
        if let Some(proto) = proto {
            return copy(&proto.options);
        }
        Ok(FieldOptions {
            deprecated: (self.is_deprecated() || is_extension && owner.is_deprecated()).then_some(true),
            debug_redact: self.is_redacted().then_some(true),
            ..owner.def.header.listed_options((!is_extension).then(|| self.name()))?
        })
    }
}

impl OneofDescriptor<'_> {
    /// Its options, standard and custom. [`FieldDescriptor::options`] has an example, and says when this fails.
    #[allow(clippy::missing_errors_doc)]
    pub fn options(self) -> Result<OneofOptions> {
        // The oneofs that proto3 invents come last, unless the set was made by hand.
        let declared = self.owner.proto().and_then(|proto| proto.oneof_decl.get(self.index()..));
        match declared.and_then(|oneofs| oneofs.iter().find(|oneof| oneof.name() == self.name())) {
            Some(proto) => copy(&proto.options),
            None => self.owner.def.header.listed_options(Some(self.name())),
        }
    }
}

impl<'p> EnumDescriptor<'p> {
    fn proto(self) -> Option<&'p EnumDescriptorProto> {
        self.def.header.proto(self.pool, |file| &file.enum_type, |outer| &outer.enum_type)
    }

    /// Its options, standard and custom. [`FieldDescriptor::options`] has an example, and says when this fails.
    #[allow(clippy::missing_errors_doc)]
    pub fn options(self) -> Result<EnumOptions> {
        let deprecated = self.is_deprecated().then_some(true);
        match self.proto() {
            Some(proto) => copy(&proto.options),
            None => Ok(EnumOptions { deprecated, ..self.def.header.listed_options(None)? }),
        }
    }
}

impl EnumValueDescriptor<'_> {
    /// Its options, standard and custom. [`FieldDescriptor::options`] has an example, and says when this fails.
    #[allow(clippy::missing_errors_doc)]
    pub fn options(self) -> Result<EnumValueOptions> {
        let deprecated = self.is_deprecated().then_some(true);
        match self.owner.proto().and_then(|proto| proto.value.get(self.index())) {
            Some(proto) => copy(&proto.options),
            None => Ok(EnumValueOptions { deprecated, ..self.owner.def.header.listed_options(Some(self.name()))? }),
        }
    }
}

impl<'p> ServiceDescriptor<'p> {
    fn proto(self) -> Option<&'p ServiceDescriptorProto> {
        self.def.header.proto(self.pool, |file| &file.service, |_| &[])
    }

    /// Its options, standard and custom. [`FieldDescriptor::options`] has an example, and says when this fails.
    #[allow(clippy::missing_errors_doc)]
    pub fn options(self) -> Result<ServiceOptions> {
        let deprecated = self.is_deprecated().then_some(true);
        match self.proto() {
            Some(proto) => copy(&proto.options),
            None => Ok(ServiceOptions { deprecated, ..self.def.header.listed_options(None)? }),
        }
    }
}

impl MethodDescriptor<'_> {
    /// Its options, such as `google.api.http`. [`FieldDescriptor::options`] has an example, and says when this fails.
    #[allow(clippy::missing_errors_doc)]
    pub fn options(self) -> Result<MethodOptions> {
        let deprecated = self.is_deprecated().then_some(true);
        match self.owner.proto().and_then(|proto| proto.method.get(self.index())) {
            Some(proto) => copy(&proto.options),
            None => Ok(MethodOptions { deprecated, ..self.owner.def.header.listed_options(Some(self.name()))? }),
        }
    }
}
