//! Puts each item in a Rust module, and names it there.
//!
//! When two things want one name in a module, it goes to the first of: a package, a message or enum, an extension, a
//! oneof, the module of a message's nested types, a builder, a service.
//! Files are taken in the order of their names.
//! The pool limits how deep names nest, and so how deep this recurses.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::{format, iter, prelude::rust_2024::*, vec};

use super::identifiers::{Namespace, camel_case, derived, escape, snake_case};
use super::select::{Item, Selection};
use super::{ImportError, ImportErrorKind, Options};
use crate::descriptor::def::MAX_FIELD_NUMBER;
use crate::reflect::{DescriptorPool, ExtensionDescriptor, MessageDescriptor};

pub(super) struct Tree<'p> {
    /// The first is the output's top level. A module comes after its parent.
    pub(super) modules: Vec<Module<'p>>,
    items: HashMap<Item<'p>, RustItem>,
}

#[derive(Default)]
pub(super) struct Module<'p> {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    /// The full name of its package, unless it is the module of a message's nested types.
    pub(super) package: Option<&'p str>,
    pub(super) docs: String,
    /// What it declares, in order, with the modules of its messages' nested types.
    pub(super) entries: Vec<Entry<'p>>,
    /// The modules of the packages below it, by the last part of their names.
    pub(super) packages: BTreeMap<&'p str, usize>,
    /// Every type and module name in it, the derives' own included.
    pub(super) names: Namespace,
}

#[derive(Clone, Copy)]
pub(super) enum Entry<'p> {
    Item(Item<'p>),
    Module(usize),
}

/// The module and the name that an item has in the output.
pub(super) struct RustItem {
    pub(super) module: usize,
    pub(super) name: String,
    /// The name of a message's builder, if the usual one is taken.
    pub(super) builder: Option<String>,
}

impl<'p> Tree<'p> {
    pub(super) fn new(
        pool: &'p DescriptorPool,
        selection: &Selection<'p>,
        options: Options,
    ) -> Result<Self, ImportError> {
        let mut tree = Self { modules: vec![Module { package: Some(""), ..Module::default() }], items: HashMap::new() };
        let mut files: Vec<_> = pool.files().collect();
        files.sort_by_key(|file| file.name());
        let mut commented = HashSet::new();
        for file in files {
            let items: Vec<_> = Item::in_file(file).filter(|item| must_be_present(*item, selection)).collect();
            if !items.is_empty() {
                let module = tree.package(file.package());
                if !file.docs().trim().is_empty() && commented.insert((module, file.docs())) {
                    tree.modules[module].docs.extend(["\n\n", file.docs()]);
                }
                tree.place(module, items, selection);
            }
        }
        let too_high =
            |it: &ExtensionDescriptor<'p>| it.number() > MAX_FIELD_NUMBER && selection.declares(Item::Extension(*it));
        if let Some(extension) = pool.extensions().find(too_high) {
            let cause = format!(
                "{}: an extension's number can be at most {MAX_FIELD_NUMBER}, in a MessageSet too",
                extension.full_name()
            );
            let file = extension.file().map(|file| file.name().as_ref());
            return Err(ImportError::new(ImportErrorKind::Limit, file, cause));
        }
        for module in 0..tree.modules.len() {
            tree.name_contents(module, options);
        }
        Ok(tree)
    }

    /// Where a declared item is.
    pub(super) fn rust_item(&self, item: Item<'p>) -> &RustItem {
        &self.items[&item]
    }

    pub(super) fn builder_of(&self, message: MessageDescriptor<'p>) -> Option<&str> {
        self.rust_item(Item::Message(message)).builder.as_deref()
    }

    /// A module, and then those around it.
    pub(super) fn ancestors(&self, module: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(module), |module| self.modules[*module].parent)
    }

    /// The module of the package that a module is in, or is.
    pub(super) fn package_of(&self, module: usize) -> usize {
        self.ancestors(module).find(|module| self.modules[*module].package.is_some()).unwrap_or(0)
    }

    /// The modules of the packages that declare something.
    pub(super) fn packages(&self) -> impl Iterator<Item = usize> {
        let modules = self.modules.iter().enumerate();
        modules.filter(|(_, module)| module.package.is_some() && !module.entries.is_empty()).map(|(index, _)| index)
    }

    /// What a module declares, with nested types and without the packages below it.
    pub(super) fn items_in(&self, module: usize) -> Vec<Item<'p>> {
        let items = self.modules[module].entries.iter().flat_map(|entry| match *entry {
            Entry::Item(item) => vec![item],
            Entry::Module(inner) => self.items_in(inner),
        });
        items.collect()
    }

    /// All that the output declares.
    pub(super) fn items(&self) -> impl Iterator<Item = Item<'p>> {
        self.packages().flat_map(|package| self.items_in(package))
    }

    /// The path by which code in the module `from` names a declared item.
    pub(super) fn path(&self, from: usize, item: Item<'p>) -> String {
        let declared = self.rust_item(item);
        let (mut from, mut to) = (from, declared.module);
        let (mut up, mut down) = (Vec::new(), vec![declared.name.as_str()]);
        while from != to {
            if from > to {
                up.push("super");
                from = self.modules[from].parent.unwrap_or(0);
            } else {
                down.push(&self.modules[to].name);
                to = self.modules[to].parent.unwrap_or(0);
            }
        }
        up.extend(down.into_iter().rev());
        up.join("::")
    }

    /// The module of a package, made if need be.
    fn package(&mut self, package: &'p str) -> usize {
        let mut end = 0;
        package.split_terminator('.').fold(0, |parent, part| {
            end += part.len() + 1;
            self.modules[parent].packages.get(part).copied().unwrap_or_else(|| {
                let module = self.add_module(parent, part, format!("The package `{}`.", &package[..end - 1]));
                self.modules[parent].packages.insert(part, module);
                self.modules[module].package = Some(&package[..end - 1]);
                module
            })
        })
    }

    /// The new module's `name` is the schema's until its parent's contents are named.
    fn add_module(&mut self, parent: usize, name: &str, docs: String) -> usize {
        self.modules.push(Module { name: name.into(), parent: Some(parent), docs, ..Module::default() });
        self.modules.len() - 1
    }

    fn place(&mut self, module: usize, items: Vec<Item<'p>>, selection: &Selection<'p>) {
        for item in items {
            if selection.declares(item) {
                self.modules[module].entries.push(Entry::Item(item));
            }
            let mut nested = item.nested();
            nested.retain(|item| must_be_present(*item, selection));
            if !nested.is_empty() {
                let inner = self.add_module(module, &item.name(), format!("The types inside `{}`.", item.name()));
                self.modules[module].entries.push(Entry::Module(inner));
                self.place(inner, nested, selection);
            }
        }
    }

    fn name_contents(&mut self, module: usize, options: Options) {
        let mut names = Namespace::default();
        let packages = self.modules[module].packages.clone();
        let package_names = names.claim_each(packages.keys().map(|part| (part, snake_case(part))));
        for (package, name) in packages.values().zip(package_names) {
            self.modules[*package].name = escape(&name);
        }

        let (mut types, mut extensions, mut oneofs, mut inner) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut services = Vec::new();
        for entry in &self.modules[module].entries {
            match *entry {
                Entry::Item(item @ (Item::Message(_) | Item::Enum(_))) => types.push(item),
                Entry::Item(item @ Item::Extension(_)) => extensions.push(item),
                Entry::Item(item @ Item::Oneof(_)) => oneofs.push(item),
                Entry::Item(Item::Service(service)) => services.push(service),
                Entry::Module(nested) => inner.push(nested),
            }
        }
        let type_names = names.claim_each(types.iter().map(|item| (item.name(), camel_case(&item.name()))));
        let mut named: Vec<_> = types.into_iter().zip(type_names).collect();
        for item in extensions {
            let name = camel_case(&item.name());
            named.push((item, names.claim_family(&name, &format!("{name}Extension"), |name| vec![name.into()])));
        }
        // `SelfOneof` reads better than `Self_`, and gives a case enum that no lint minds.
        names.try_claim("Self");
        for item in oneofs {
            let name = camel_case(&item.name());
            let with_case = |name: &str| {
                iter::once(name.into()).chain(options.oneofs_name_parent().then(|| format!("{name}Case"))).collect()
            };
            let second = format!("{name}{}", if options.prost_compatible { "OneOf" } else { "Oneof" });
            named.push((item, names.claim_family(&name, &second, with_case)));
        }
        for nested in inner {
            let name = snake_case(&self.modules[nested].name);
            let name = names.claim_family(&name, &format!("{name}_types"), |name| vec![name.into()]);
            self.modules[nested].name = escape(&name);
        }

        let has_builder = |item| matches!(item, Item::Message(_)) && options.has_builders();
        let clashes: Vec<bool> = (named.iter())
            .map(|(item, name)| has_builder(*item) && (name == "Self" || !names.try_claim(&format!("{name}Builder"))))
            .collect();
        for ((item, name), clash) in named.into_iter().zip(clashes) {
            let builder = clash.then(|| names.claim(&format!("{name}MessageBuilder")));
            self.items.insert(item, RustItem { module, name: escape(&name), builder });
        }
        for service in services {
            let item = Item::Service(service);
            let (name, fallback) = (camel_case(&item.name()), camel_case(&item.name()) + "Service");
            let with_modules = |name: &str| {
                let stem = derived::service_module(name);
                vec![name.into(), format!("{stem}_client"), format!("{stem}_server")]
            };
            let is_taken = derived::is_taken_by_tonic(&name)
                || service.methods().any(|method| derived::method_struct(method.name()) == name);
            let wish = if is_taken { &fallback } else { &name };
            let name = names.claim_family(wish, &fallback, with_modules);
            self.items.insert(item, RustItem { module, name, builder: None });
        }
        self.modules[module].names = names;
    }
}

/// Whether the output declares it, or anything inside it.
fn must_be_present<'p>(item: Item<'p>, selection: &Selection<'p>) -> bool {
    selection.declares(item) || item.nested().into_iter().any(|item| must_be_present(item, selection))
}
