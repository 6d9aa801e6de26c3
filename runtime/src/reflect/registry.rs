//! The message types and extensions that a program knows by name.
//!
//! Types are matched by full name, so one registry can mix derived types with those of any number of pools.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;
use alloc::format;
use alloc::vec;

use super::compare::same_type;
use super::{DescriptorPool, ExtensionDescriptor, MessageDescriptor, ReflectError, ReflectErrorKind};
use crate::{Extension, Message, well_known};

/// The types that an `Any` may hold and the extensions that a message may have, for decoding, JSON and text format.
///
/// The well-known types are always in it. `'p` is how long the pools that it refers to live.
///
/// ```
/// use tagwire::reflect::Registry;
/// use tagwire::{Extension, Message, UnknownFields};
///
/// #[derive(Message)]
/// #[message(package = "shop", extensions(100..))]
/// struct Order {
///     #[field(unknown)]
///     unknown: UnknownFields,
/// }
///
/// #[derive(Extension)]
/// #[extension(extends = Order, package = "gift")]
/// struct Note(#[field(100)] Option<String>);
///
/// let registry = Registry::new().with_extension::<Note>()?;
/// assert_eq!(registry.extension("gift.note").unwrap().number(), 100);
/// assert_eq!(registry.message_for_url("type.googleapis.com/shop.Order"), Some(Order::descriptor()));
/// # Ok::<(), tagwire::reflect::ReflectError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Registry<'p> {
    messages: BTreeMap<Cow<'p, str>, MessageDescriptor<'p>>,
    extensions: BTreeMap<Cow<'p, str>, ExtensionDescriptor<'p>>,
    /// By the extendee's full name, then by number.
    extendees: BTreeMap<Cow<'p, str>, BTreeMap<u32, ExtensionDescriptor<'p>>>,
}

impl<'p> Registry<'p> {
    /// A registry of only the well-known types.
    pub const fn new() -> Self {
        Self { messages: BTreeMap::new(), extensions: BTreeMap::new(), extendees: BTreeMap::new() }
    }

    /// A registry of every message and extension in `pool`.
    pub fn from_pool(pool: &'p DescriptorPool) -> Self {
        let mut registry = Self::new();
        pool.messages().for_each(|message| registry.add_message(message));
        // Where two files give one number to two extensions, the first keeps it, as in the pool.
        let extensions: alloc::vec::Vec<_> = pool.extensions().collect();
        extensions.into_iter().rev().for_each(|extension| registry.insert_extension(extension));
        registry
    }

    /// Adds the derived type `M`, as [`add_message`](Self::add_message) does.
    #[must_use]
    pub fn with_message<M: Message>(mut self) -> Self {
        self.add_message(M::descriptor());
        self
    }

    /// Adds the derived extension `E`, as [`add_extension`](Self::add_extension) does.
    ///
    /// # Errors
    ///
    /// If it clashes with one that is already there.
    pub fn with_extension<E: Extension>(mut self) -> Result<Self, ReflectError> {
        self.add_extension(ExtensionDescriptor::of::<E>())?;
        Ok(self)
    }

    /// Adds a message type and every one that its fields reach. Of two with one full name, the first is kept.
    pub fn add_message(&mut self, message: MessageDescriptor<'p>) {
        let mut pending = vec![message];
        while let Some(message) = pending.pop() {
            if let Entry::Vacant(entry) = self.messages.entry(message.full_name()) {
                entry.insert(message);
                pending.extend(message.fields().filter_map(|field| field.kind().as_message()));
            }
        }
    }

    /// Adds an extension, with the type that it extends and the type of its value. Adding it again does nothing.
    ///
    /// # Errors
    ///
    /// If another extension has its name, or its number in the same message. Nothing is then added.
    pub fn add_extension(&mut self, extension: ExtensionDescriptor<'p>) -> Result<(), ReflectError> {
        if !self.contains(extension)? {
            self.insert_extension(extension);
        }
        Ok(())
    }

    /// Adds every message and extension in `pool`.
    ///
    /// # Errors
    ///
    /// If one of its extensions clashes with one that is already there. Nothing is then added.
    pub fn add_pool(&mut self, pool: &'p DescriptorPool) -> Result<(), ReflectError> {
        pool.extensions().try_for_each(|extension| self.contains(extension).map(drop))?;
        pool.messages().for_each(|message| self.add_message(message));
        pool.extensions().try_for_each(|extension| self.add_extension(extension))
    }

    /// Whether an extension with this name, extendee and number is there. Fails if one has only some of them.
    fn contains(&self, extension: ExtensionDescriptor<'_>) -> Result<bool, ReflectError> {
        let by_number = self.extension_by_number(extension.extendee(), extension.number());
        match (self.extension(&extension.full_name()), by_number) {
            (None, None) => Ok(false),
            (Some(named), Some(numbered)) if named == numbered => Ok(true),
            (_, Some(other)) | (Some(other), _) => {
                let reason = format!(
                    "{extension:?}, field {} of {:?}, clashes with {other:?}, field {} of {:?}",
                    extension.number(),
                    extension.extendee(),
                    other.number(),
                    other.extendee(),
                );
                Err(ReflectError::new(ReflectErrorKind::Conflict, reason))
            }
        }
    }

    fn insert_extension(&mut self, extension: ExtensionDescriptor<'p>) {
        self.add_message(extension.extendee());
        if let Some(message) = extension.field().kind().as_message() {
            self.add_message(message);
        }
        self.extensions.insert(extension.full_name(), extension);
        self.extendees.entry(extension.extendee().full_name()).or_default().insert(extension.number(), extension);
    }

    /// The message type with this full name.
    pub fn message(&self, full_name: &str) -> Option<MessageDescriptor<'p>> {
        self.messages.get(full_name).copied().or_else(|| well_known_message(full_name))
    }

    /// The message type that an `Any`'s `type_url` names after its last `/`. Nothing is fetched.
    pub fn message_for_url(&self, type_url: &str) -> Option<MessageDescriptor<'p>> {
        self.message(type_url.rsplit_once('/')?.1)
    }

    /// The extension with this full name.
    pub fn extension(&self, full_name: &str) -> Option<ExtensionDescriptor<'p>> {
        self.extensions.get(full_name).copied()
    }

    /// The extension of `extendee` that JSON or text format means by `[name]`.
    ///
    /// That is its full name or, in a MessageSet, the full name of its type if it is declared inside that type.
    pub fn extension_by_name(&self, extendee: MessageDescriptor<'_>, name: &str) -> Option<ExtensionDescriptor<'p>> {
        if let Some(extension) = self.extension(name) {
            return same_type(extension.extendee(), extendee).then_some(extension);
        }
        let scope = [name, "."].concat();
        let inside =
            self.extensions.range(Cow::Owned(scope.clone())..).take_while(|(name, _)| name.starts_with(&scope));
        inside
            .map(|(_, extension)| *extension)
            .find(|extension| same_type(extension.extendee(), extendee) && extension.text_name() == name)
    }

    /// The extension that has `number` in `extendee`.
    pub fn extension_by_number(&self, extendee: MessageDescriptor<'_>, number: u32) -> Option<ExtensionDescriptor<'p>> {
        self.numbered(&extendee.full_name())?.get(&number).copied()
    }

    /// The extensions of `extendee`, in number order.
    pub fn extensions_for(&self, extendee: MessageDescriptor<'_>) -> impl Iterator<Item = ExtensionDescriptor<'p>> {
        self.numbered(&extendee.full_name()).into_iter().flat_map(|numbers| numbers.values().copied())
    }

    pub(super) fn numbered(&self, extendee: &str) -> Option<&BTreeMap<u32, ExtensionDescriptor<'p>>> {
        self.extendees.get(extendee)
    }
}

fn well_known_message(full_name: &str) -> Option<MessageDescriptor<'static>> {
    macro_rules! by_name {
        ($($name:ident)*) => {
            match full_name.strip_prefix("google.protobuf.")? {
                $(stringify!($name) => Some(well_known::$name::descriptor()),)*
                _ => None,
            }
        };
    }
    by_name!(
        Any Duration Empty FieldMask ListValue Struct Timestamp Value
        Api Enum EnumValue Field Method Mixin Option SourceContext Type
        BoolValue BytesValue DoubleValue FloatValue Int32Value Int64Value StringValue UInt32Value UInt64Value
    )
}
