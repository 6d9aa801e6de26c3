//! Finds every declaration that some roots reach, each under its full name, in the order of first use.
//!
//! Rust types may share a name if they describe the same thing, as the owned and borrowed forms of a message do. A
//! well-known type brings the rest of its official file. Those are our declarations, which also stand for an older copy.
//! But if a pool has changed one, all of them are that pool's.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{borrow::Cow, format, string::String, vec, vec::Vec};

use super::options::{self, Encoded, SourceFile, TablePools};
use super::{Result, compare, official};
use crate::descriptor::def::Header;
use crate::descriptor::load::MAX_NESTING;
use crate::descriptor::names::{camel_case, join, split};
use crate::descriptor::{
    DescriptorPool, EnumDescriptor, ExtensionDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor,
    ServiceDescriptor,
};

/// Anything that has a full name and can be exported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Item<'p> {
    Message(MessageDescriptor<'p>),
    Enum(EnumDescriptor<'p>),
    Extension(ExtensionDescriptor<'p>),
    Service(ServiceDescriptor<'p>),
}

/// Evaluates `$body` on the handle of `$item` that has its name.
macro_rules! with_handle {
    ($item:expr, |$handle:ident| $body:expr) => {
        match $item {
            Item::Message($handle) | Item::Extension(ExtensionDescriptor($handle)) => $body,
            Item::Enum($handle) => $body,
            Item::Service($handle) => $body,
        }
    };
}

impl<'p> Item<'p> {
    pub(super) fn full_name(self) -> Cow<'p, str> {
        with_handle!(self, |handle| handle.full_name())
    }

    pub(super) fn header(self) -> &'p Header {
        with_handle!(self, |handle| &handle.def.header)
    }

    pub(super) fn file(self) -> Option<FileDescriptor<'p>> {
        with_handle!(self, |handle| handle.file())
    }

    pub(super) fn file_name(self) -> Option<&'p str> {
        with_handle!(self, |handle| handle.file_name())
    }

    fn rust_name(self) -> Option<&'static str> {
        with_handle!(self, |handle| handle.rust_name())
    }

    fn address(self) -> usize {
        with_handle!(self, |handle| core::ptr::from_ref(handle.def).addr())
    }

    /// The fields of a message in declaration order, or the field of an extension.
    pub(super) fn fields(self) -> Vec<FieldDescriptor<'p>> {
        match self {
            Self::Message(message) | Self::Extension(ExtensionDescriptor(message)) => message.declared_fields(),
            Self::Enum(_) | Self::Service(_) => Vec::new(),
        }
    }
}

/// An item under the name that it is exported by.
#[derive(Clone)]
pub(crate) struct Named<'p> {
    pub(crate) full_name: String,
    pub(super) package: &'p str,
    pub(super) item: Item<'p>,
}

impl<'p> Named<'p> {
    pub(super) fn new(item: Item<'p>) -> Self {
        Self { full_name: item.full_name().into_owned(), package: with_handle!(item, |handle| handle.package()), item }
    }

    /// The enum or message that one of this item's fields holds.
    pub(super) fn type_of(&self, field: FieldDescriptor<'p>) -> Option<Self> {
        Some(match field.kind() {
            Kind::Scalar(_) => return None,
            Kind::Enum(enumeration) => Self::new(Item::Enum(enumeration)),
            Kind::Message(unit) if unit.is_unit_variant() => Self {
                full_name: join(&self.full_name, &nested_name(unit, field)),
                package: self.package,
                item: Item::Message(unit),
            },
            Kind::Message(message) => Self::new(Item::Message(message)),
        })
    }

    /// What it refers to.
    pub(super) fn references(&self) -> Vec<Self> {
        let messages = match self.item {
            Item::Extension(extension) => vec![extension.extendee()],
            Item::Service(service) => service.methods().flat_map(|method| [method.input(), method.output()]).collect(),
            Item::Message(_) | Item::Enum(_) => Vec::new(),
        };
        let types = self.item.fields().into_iter().filter_map(|field| self.type_of(field));
        messages.into_iter().map(|message| Self::new(Item::Message(message))).chain(types).collect()
    }

    fn origin(&self) -> String {
        match (self.item.rust_name(), self.item.file()) {
            (Some(rust_name), _) => format!("`{rust_name}`"),
            (None, file) => format!("a declaration in {}", file.map_or("a pool", |file| file.name())),
        }
    }
}

/// The name of a message that tagwire made up, inside the message that has it as `field`. A variant's is its own.
/// Others are named after the field, as protoc names the entry of a map: a `Vec<Vec<u32>>` called `rows` has a
/// `RowsList`.
fn nested_name(message: MessageDescriptor<'_>, field: FieldDescriptor<'_>) -> String {
    let own = split(&message.def.header.full_name).1;
    if message.name() == own { own.into() } else { camel_case(field.name(), true).chain(own.chars()).collect() }
}

/// All that `roots` reach through their fields and methods.
pub(crate) fn collect<'p>(roots: &[Item<'p>]) -> Result<Vec<Named<'p>>> {
    collect_with(roots, |_, _| Ok(Vec::new()))
}

/// The same, with the extensions that declare their custom options.
pub(super) fn collect_with_options<'p>(roots: &[Item<'p>], pools: &'p TablePools) -> Result<Vec<Named<'p>>> {
    collect_with(roots, |named, is_first_of_file| {
        let mut encoded = options::within(named)?;
        if is_first_of_file {
            encoded.extend(Encoded::new(String::new, &SourceFile::of(named.item)?.options));
        }
        Ok(pools.declaring(named.item, &encoded))
    })
}

/// Gives the extensions that a declaration brings with it. It is told whether that is the first of its file.
trait More<'p>: Fn(&Named<'p>, bool) -> Result<Vec<ExtensionDescriptor<'p>>> {}

impl<'p, F: Fn(&Named<'p>, bool) -> Result<Vec<ExtensionDescriptor<'p>>>> More<'p> for F {}

fn collect_with<'p>(roots: &[Item<'p>], more: impl More<'p>) -> Result<Vec<Named<'p>>> {
    let mut changed = None;
    let found = walk(roots, &more, &mut changed)?;
    if changed.is_some() { walk(roots, &more, &mut changed) } else { Ok(found) }
}

/// Takes the well-known types from the pool `changed`, if there is one. If not, it stops at the first pool that has
/// changed one, and leaves that there.
fn walk<'p>(
    roots: &[Item<'p>],
    more: &impl More<'p>,
    changed: &mut Option<&'p DescriptorPool>,
) -> Result<Vec<Named<'p>>> {
    let mut found: Vec<Named<'p>> = Vec::new();
    let (mut by_name, mut visited, mut files) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
    let mut official_files = BTreeMap::new();
    let mut stack: Vec<_> = roots.iter().rev().map(|&item| Named::new(item)).collect();
    while let Some(next) = stack.pop() {
        if let Some(file) = official::declaring(&next.full_name) {
            let theirs = |name: &str| official::copy_in((*changed)?, name);
            let Some(ours) = official_files.get_mut(&file.path()) else {
                official_files.insert(file.path(), None);
                stack.push(next);
                stack.extend(file.items().rev().map(|ours| Named::new(theirs(&ours.full_name()).unwrap_or(ours))));
                continue;
            };
            let pool = next.item.file().map(|file| file.pool);
            let is_chosen = match theirs(&next.full_name) {
                Some(chosen) => chosen.address() == next.item.address(),
                None => pool.is_none(),
            };
            // An import may have another version of descriptor.proto, which only ever gains declarations.
            if pool.is_none() && file.is_descriptor_proto() && by_name.contains_key(&next.full_name) {
                continue;
            }
            if !is_chosen {
                let ours = || ours.get_or_insert_with(|| file.all_items()).get(&next.full_name).copied();
                if theirs(&next.full_name).or_else(ours).is_some_and(|chosen| official::fits(next.item, chosen)) {
                    // What it holds may still have been changed.
                    if visited.insert((next.item.address(), next.full_name.clone())) {
                        stack.extend(next.references().into_iter().rev());
                    }
                    continue;
                }
                if changed.is_none() {
                    *changed = pool;
                    break;
                }
            }
        }
        if next.full_name[next.package.len()..].matches('.').count() > MAX_NESTING + 1 {
            refuse!(TooLarge: &next.full_name, "messages nest too deeply: a name may have {MAX_NESTING} parts after its package");
        }
        // One unit variant has a name under each message that uses its oneof.
        if !visited.insert((next.item.address(), next.full_name.clone())) {
            continue;
        }
        let extensions = more(&next, next.item.file_name().is_some_and(|path| files.insert(path)))?;
        stack.extend(extensions.into_iter().rev().map(|extension| Named::new(Item::Extension(extension))));
        stack.extend(next.references().into_iter().rev());
        let index = *by_name.entry(next.full_name.clone()).or_insert(found.len());
        match found.get(index) {
            None => found.push(next),
            Some(first) => {
                if let Some(difference) = compare::differences(first, &next, compare::Detail::Exported).first() {
                    let (first, second) = (first.origin(), next.origin());
                    refuse!(Conflict:
                        &next.full_name,
                        "{first} and {second} have this name but differ ({difference}); \
                         give one of them another `name` or `package`"
                    );
                }
            }
        }
    }
    Ok(found)
}
