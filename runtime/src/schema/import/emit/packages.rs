//! Writes a file for each package, and the root file that puts each in its module.

use std::collections::BTreeSet;
use std::{format, prelude::rust_2024::*};

use super::super::tree::Module;
use super::{Emitter, HEADER, Scope, string_literal};

impl<'t, 'p> Emitter<'t, 'p> {
    /// The name and the text of each file. The root file is the last.
    pub(in super::super) fn package_files(&self, root_name: &str) -> Vec<(String, String)> {
        let mut files: Vec<_> = self.tree.packages().map(|it| (self.file_name(it), self.file(it, false))).collect();
        let mut root = self.scope(0, 0);
        root.text.push_str(HEADER);
        if self.options.package_features {
            self.feature_list(&mut root);
        }
        self.includes(&mut root, 0);
        if self.options.registry {
            self.outermost(&mut root, |scope| self.registry(scope));
        }
        files.push((root_name.into(), root.finish()));
        files
    }

    /// The name that prost-build gives a package's file, which `tonic::include_proto!` expects.
    fn file_name(&self, package: usize) -> String {
        let modules = self.tree.ancestors(package).filter(|module| *module != 0);
        let mut parts: Vec<_> = modules.map(|module| self.tree.modules[module].name.as_str()).collect();
        parts.reverse();
        if parts.is_empty() { "_.rs".into() } else { parts.join(".") + ".rs" }
    }

    /// The feature that gates what a module declares, if one does.
    fn feature(&self, module: usize) -> Option<String> {
        let package = self.tree.modules[self.tree.package_of(module)].package;
        package.filter(|name| self.options.package_features && !name.is_empty()).map(|name| name.replace('.', "-"))
    }

    /// Writes the `#[cfg]` for what a module declares, if it needs one.
    pub(super) fn gate(&self, scope: &mut Scope<'t>, module: usize) {
        if let Some(feature) = self.feature(module) {
            scope.line(&format!("#[cfg(feature = {})]", string_literal(&feature)));
        }
    }

    /// Lists the features in a comment, each with those of the packages that it uses.
    fn feature_list(&self, scope: &mut Scope<'t>) {
        scope.line("//");
        scope.line("// [features]");
        for package in self.tree.packages() {
            let Some(feature) = self.feature(package) else { continue };
            let used = self.tree.items_in(package).into_iter().flat_map(|item| item.mentions());
            let used = used.filter(|item| self.selection.declares(*item));
            let mut features: BTreeSet<_> =
                used.filter_map(|it| self.feature(self.tree.rust_item(it).module)).collect();
            features.remove(&feature);
            scope.line(&format!("// {feature} = {:?}", Vec::from_iter(features)));
        }
    }

    fn includes(&self, scope: &mut Scope<'t>, module: usize) {
        let Module { entries, packages, .. } = &self.tree.modules[module];
        if !entries.is_empty() {
            self.gate(scope, module);
            scope.line(&format!("include!({});", string_literal(&self.file_name(module))));
        }
        for &inner in packages.values() {
            let write = |scope: &mut Scope<'t>| {
                let Module { name, docs, .. } = &self.tree.modules[inner];
                scope.lints.insert("clippy::module_inception");
                scope.docs(docs, false);
                scope.block(&format!("pub mod {name}"), |scope| self.includes(scope, inner));
            };
            if module == 0 { self.outermost(scope, write) } else { write(scope) }
        }
    }
}
