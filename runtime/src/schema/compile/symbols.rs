//! The names that all linked files declare, and what later files need to know about each.
//!
//! Names form a tree, and one hash table maps a scope and a simple name to a symbol, so no look-up builds a string.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ops::{Index, IndexMut, Range};
use std::prelude::rust_2024::*;

use crate::Arena;
use crate::well_known::descriptor::Edition;
use crate::well_known::descriptor::extension_range_options::Declaration;
use crate::well_known::descriptor::field_descriptor_proto::Type;

/// The most bytes in a full name. Each use of a type repeats its full name, so this keeps the output linear in the
/// input.
pub(super) const MAX_FULL_NAME: usize = 1024;

pub(super) struct Symbols<'a> {
    arena: &'a Arena,
    by_name: HashMap<(SymbolId, &'a str), SymbolId>,
    symbols: Vec<Symbol<'a>>,
    files: Vec<FileInfo>,
    messages: Vec<MessageInfo>,
    fields: Vec<FieldInfo>,
    enums: Vec<EnumInfo>,
    /// The extensions that ranges declare, by extendee and number.
    pub(super) declarations: HashMap<(MessageId, i32), Declaration>,
    /// The numbers of each enum, with the editions in which an option may be set to each.
    pub(super) enum_numbers: HashMap<(EnumId, i32), Lifetime>,
    /// The extensions that are declared inside the message that they hold, by extendee and that message.
    pub(super) message_set_items: HashMap<(MessageId, MessageId), SymbolId>,
}

macro_rules! ids {
    ($($id:ident indexes $list:ident of $item:ty, by $add:ident;)+) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(super) struct $id(u32);

        impl<'a> Index<$id> for Symbols<'a> {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl<'a> IndexMut<$id> for Symbols<'a> {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }

        impl<'a> Symbols<'a> {
            pub(super) fn $add(&mut self, item: $item) -> $id {
                self.$list.push(item);
                $id(self.$list.len() as u32 - 1)
            }
        }
    )+};
}

ids! {
    SymbolId indexes symbols of Symbol<'a>, by add_symbol;
    FileId indexes files of FileInfo, by add_file;
    MessageId indexes messages of MessageInfo, by add_message;
    FieldId indexes fields of FieldInfo, by add_field;
    EnumId indexes enums of EnumInfo, by add_enum;
}

/// The scope of the files that have no package.
pub(super) const ROOT: SymbolId = SymbolId(0);
/// A second root, out of every file's reach. It holds descriptor.proto for the files that set options without importing
/// it.
pub(super) const PRIVATE_ROOT: SymbolId = SymbolId(1);

pub(super) struct Symbol<'a> {
    /// A root has none.
    pub(super) parent: Option<SymbolId>,
    pub(super) name: &'a str,
    /// The length of its full name, with a dot before it.
    pub(super) full_len: usize,
    /// For a package, the first file that is in it.
    pub(super) file: FileId,
    pub(super) kind: SymbolKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SymbolKind {
    Package,
    Message(MessageId),
    Enum(EnumId),
    Field(FieldId),
    EnumValue(EnumId, i32),
    Oneof,
    Service,
    Method,
}

impl SymbolKind {
    pub(super) fn is_type(self) -> bool {
        matches!(self, Self::Message(_) | Self::Enum(_))
    }

    /// Whether a dotted name can go on after it.
    pub(super) fn is_scope(self) -> bool {
        self.is_type() || matches!(self, Self::Package | Self::Service)
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Package => "a package",
            Self::Message(_) => "a message",
            Self::Enum(_) => "an enum",
            Self::Field(_) => "a field",
            Self::EnumValue(..) => "an enum value",
            Self::Oneof => "a oneof",
            Self::Service => "a service",
            Self::Method => "a method",
        }
    }
}

pub(super) struct FileInfo {
    pub(super) name: String,
    pub(super) package: SymbolId,
    pub(super) public_imports: Vec<FileId>,
    /// Whether it has `optimize_for = LITE_RUNTIME`.
    pub(super) is_lite: bool,
}

pub(super) struct MessageInfo {
    pub(super) symbol: SymbolId,
    /// In ascending order, each with whether its extensions must be declared.
    pub(super) extension_ranges: Vec<(Range<i32>, bool)>,
    /// Sorted.
    pub(super) reserved_names: Vec<String>,
    pub(super) required: Vec<FieldId>,
    pub(super) is_map_entry: bool,
    pub(super) is_message_set: bool,
    /// Whether only its own file may use it.
    pub(super) is_local: bool,
}

impl MessageInfo {
    /// The index of the extension range that has `number`.
    pub(super) fn range_of(&self, number: i32) -> Option<usize> {
        let index = self.extension_ranges.partition_point(|(range, _)| range.start <= number).checked_sub(1)?;
        self.extension_ranges[index].0.contains(&number).then_some(index)
    }
}

pub(super) struct EnumInfo {
    pub(super) symbol: SymbolId,
    pub(super) first_number: i32,
    pub(super) is_closed: bool,
    /// The earliest edition that introduces one of its values, and the latest that deprecate and remove one.
    pub(super) value_lifetimes: Lifetime,
    pub(super) is_local: bool,
}

#[derive(Clone, Copy)]
pub(super) struct FieldInfo {
    pub(super) symbol: SymbolId,
    pub(super) number: i32,
    /// This is `Group` for a delimited message of an edition too.
    pub(super) field_type: Type,
    /// The message or enum that it holds.
    pub(super) target: Option<SymbolKind>,
    /// The message that it is a field or an extension of.
    pub(super) owner: Option<MessageId>,
    pub(super) oneof: Option<i32>,
    pub(super) is_extension: bool,
    pub(super) is_repeated: bool,
    pub(super) is_packed: bool,
    pub(super) has_presence: bool,
    /// Whether, as an option, it has `retention = RETENTION_SOURCE`.
    pub(super) is_source_only: bool,
    /// A bit for each `OptionTargetType` that it can be set on as an option. With no bits it can be set on all.
    pub(super) option_targets: u16,
    pub(super) lifetime: Lifetime,
}

impl FieldInfo {
    pub(super) fn message(&self) -> Option<MessageId> {
        if let Some(SymbolKind::Message(id)) = self.target { Some(id) } else { None }
    }

    pub(super) fn enumeration(&self) -> Option<EnumId> {
        if let Some(SymbolKind::Enum(id)) = self.target { Some(id) } else { None }
    }

    pub(super) fn is_packable(&self) -> bool {
        self.is_repeated && !matches!(self.field_type, Type::String | Type::Bytes | Type::Message | Type::Group)
    }
}

/// The editions in which an option may be set.
#[derive(Clone, Copy, Default)]
pub(super) struct Lifetime {
    pub(super) introduced: Option<Edition>,
    pub(super) deprecated: Option<Edition>,
    pub(super) removed: Option<Edition>,
}

/// The files that one file can see, and the packages that they are in.
#[derive(Clone, Default)]
pub(super) struct View {
    files: HashSet<FileId>,
    packages: HashSet<SymbolId>,
}

impl View {
    /// Adds `files`, and all that they import publicly, at any distance.
    pub(super) fn extend(&mut self, symbols: &Symbols<'_>, files: &[FileId]) {
        let mut pending = files.to_vec();
        while let Some(file) = pending.pop() {
            if self.files.insert(file) {
                pending.extend(&symbols[file].public_imports);
                self.packages.extend(symbols.scopes(symbols[file].package));
            }
        }
    }

    fn shows(&self, id: SymbolId, symbol: &Symbol<'_>) -> bool {
        if symbol.kind == SymbolKind::Package { self.packages.contains(&id) } else { self.files.contains(&symbol.file) }
    }
}

/// Why a name means nothing.
pub(super) enum Unresolved {
    Undefined,
    /// It would mean this symbol, whose file is not imported.
    NotImported(SymbolId),
    /// Its first part means this symbol, which lacks the rest.
    Shadowed(SymbolId),
}

impl<'a> Symbols<'a> {
    pub(super) fn new(arena: &'a Arena) -> Self {
        let root = || Symbol { parent: None, name: "", full_len: 0, file: FileId(0), kind: SymbolKind::Package };
        let (by_name, files, messages, fields, enums, declarations, enum_numbers, message_set_items) =
            Default::default();
        let symbols = [root(), root()].into();
        Self { arena, by_name, symbols, files, messages, fields, enums, declarations, enum_numbers, message_set_items }
    }

    /// Adds a symbol, whose kind is `Package` until the caller changes it. If the name is taken, gives what has it.
    pub(super) fn declare(&mut self, scope: SymbolId, name: &str, file: FileId) -> Result<SymbolId, SymbolId> {
        let name = &*self.arena.alloc_str(name);
        match self.by_name.entry((scope, name)) {
            Entry::Occupied(entry) => return Err(*entry.get()),
            Entry::Vacant(entry) => entry.insert(SymbolId(self.symbols.len() as u32)),
        };
        let full_len = self[scope].full_len + 1 + name.len();
        Ok(self.add_symbol(Symbol { parent: Some(scope), name, full_len, file, kind: SymbolKind::Package }))
    }

    pub(super) fn child(&self, scope: SymbolId, name: &str) -> Option<SymbolId> {
        self.by_name.get(&(scope, name)).copied()
    }

    /// The symbol that has the dotted name `name` below `scope`.
    pub(super) fn descendant(&self, scope: SymbolId, name: &str) -> Option<SymbolId> {
        name.split('.').try_fold(scope, |scope, part| self.child(scope, part))
    }

    pub(super) fn message_named(&self, root: SymbolId, full_name: &str) -> Option<MessageId> {
        if let SymbolKind::Message(id) = self[self.descendant(root, full_name)?].kind { Some(id) } else { None }
    }

    /// One of the fields that `message` itself declares.
    pub(super) fn field_named(&self, message: MessageId, name: &str) -> Option<FieldId> {
        match self[self.child(self[message].symbol, name)?].kind {
            SymbolKind::Field(id) if !self[id].is_extension => Some(id),
            _ => None,
        }
    }

    /// The number of a value of `enumeration`. Values are declared beside their enum, not inside it.
    pub(super) fn enum_number(&self, enumeration: EnumId, name: &str) -> Option<i32> {
        match self[self.child(self.scope_of(self[enumeration].symbol), name)?].kind {
            SymbolKind::EnumValue(owner, number) if owner == enumeration => Some(number),
            _ => None,
        }
    }

    pub(super) fn scope_of(&self, symbol: SymbolId) -> SymbolId {
        self[symbol].parent.unwrap_or(symbol)
    }

    /// `innermost`, and each scope around it, out to the root.
    fn scopes(&self, innermost: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(innermost), |&scope| self[scope].parent)
    }

    /// The full name with a dot before it, as a descriptor refers to a type.
    pub(super) fn reference(&self, symbol: SymbolId) -> String {
        let mut name = String::with_capacity(self[symbol].full_len);
        self.push_reference(symbol, &mut name);
        name
    }

    fn push_reference(&self, symbol: SymbolId, out: &mut String) {
        if let Some(parent) = self[symbol].parent {
            self.push_reference(parent, out);
            out.extend([".", self[symbol].name]);
        }
    }

    pub(super) fn full_name(&self, symbol: SymbolId) -> String {
        self.reference(symbol).trim_start_matches('.').into()
    }

    /// What `name` means inside `scope`, by protoc's rule: the innermost scope that has its first part decides.
    ///
    /// Only the symbols in `view` count, and an undotted name passes over those that are not `wanted`.
    pub(super) fn resolve(
        &self,
        scope: SymbolId,
        name: &str,
        view: &View,
        wanted: fn(SymbolKind) -> bool,
    ) -> Result<SymbolId, Unresolved> {
        let mut failure = Unresolved::Undefined;
        let (is_rooted, name) = name.strip_prefix('.').map_or((false, name), |name| (true, name));
        let (first, rest) = name.split_once('.').map_or((name, None), |(first, rest)| (first, Some(rest)));
        for scope in self.scopes(scope) {
            let is_root = self[scope].parent.is_none();
            let Some(head) = (is_root || !is_rooted).then(|| self.child(scope, first)).flatten() else { continue };
            let whole = rest.map_or(Some(head), |rest| self.descendant(head, rest));
            let is_fit = if rest.is_some() { self[head].kind.is_scope() } else { wanted(self[head].kind) };
            let decides = is_root || (is_fit && view.shows(head, &self[head]));
            match whole {
                Some(found) if decides && view.shows(found, &self[found]) => return Ok(found),
                Some(found) if is_fit && self[found].kind != SymbolKind::Package => {
                    failure = Unresolved::NotImported(found)
                }
                None if decides && !is_root => failure = Unresolved::Shadowed(head),
                _ => {}
            }
            if decides {
                break;
            }
        }
        Err(failure)
    }
}
