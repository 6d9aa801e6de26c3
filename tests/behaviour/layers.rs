//! Each layer of the runtime imports only earlier ones, and the modules of the macros form no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::Visit;

const LAYERS: &str =
    "raw wire field message well_known descriptor reflect format json text schema stream grpc prost bin";

/// A `Message` names its descriptor, and two public names are re-exported where users look for them.
const EXCEPTIONS: [(&str, &str); 6] = [
    ("message/api.rs", "descriptor"),
    ("message/api.rs", "reflect"),
    ("message/described.rs", "descriptor"),
    ("message/described.rs", "reflect"),
    ("reflect/mod.rs", "schema"),
    ("well_known/mod.rs", "reflect"),
];

/// The paths that a file uses, outside its tests.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn of(file: &Path) -> Vec<Vec<String>> {
        let mut paths = Self::default();
        paths.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
        paths.0
    }

    fn add_tree(&mut self, mut path: Vec<String>, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                self.add_tree(path, &step.tree);
            }
            syn::UseTree::Name(syn::UseName { ident, .. }) | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.0.push([path, vec![ident.to_string()]].concat());
            }
            syn::UseTree::Glob(_) => self.0.push(path),
            syn::UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(path.clone(), tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            syn::visit::visit_item_mod(self, module);
        }
    }
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let each = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    each.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|end| end == "rs"))
        .collect()
}

/// For each file in the crate at `folder`, its module and the paths from the crate's root that it uses.
fn imports(folder: &str) -> Vec<(PathBuf, Vec<String>, Vec<Vec<String>>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src");
    let each = sources(&root).into_iter().map(|file| {
        let relative = file.strip_prefix(&root).unwrap().to_owned();
        let module: Vec<_> = relative
            .with_extension("")
            .iter()
            .map(|part| part.to_str().unwrap().to_owned())
            .filter(|part| part != "mod")
            .collect();
        let used = Paths::of(&file).into_iter().filter_map(|path| {
            match path.iter().take_while(|part| *part == "super").count() {
                0 => (path[0] == "crate").then(|| path[1..].to_vec()),
                up => Some([&module[..module.len().saturating_sub(up)], &path[up..]].concat()),
            }
        });
        let used = used.filter(|path| !path.is_empty()).collect();
        (relative, module, used)
    });
    each.collect()
}

#[test]
fn no_layer_of_the_runtime_imports_a_later_one() {
    let rank = |name: &str| LAYERS.split(' ').position(|layer| layer == name);
    let root = Paths::of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime/src/lib.rs"));
    let mut backwards = BTreeSet::new();
    for (file, module, used) in imports("runtime") {
        for name in used.iter().map(|path| &path[0]) {
            let exported = root.iter().find(|path| path.last() == Some(name) && rank(&path[0]).is_some());
            let layer = exported.map_or(name, |path| &path[0]);
            if rank(&module[0]).is_some() && (rank(layer) > rank(&module[0]) || layer == "__private") {
                backwards.insert((file.clone(), layer.clone()));
            }
        }
    }
    assert_eq!(backwards, EXCEPTIONS.iter().map(|&(file, layer)| (file.into(), layer.into())).collect());
}

#[test]
fn the_modules_of_the_macros_form_no_circle() {
    let files = imports("macros");
    let modules: Vec<_> = files.iter().map(|(_, module, _)| module).collect();
    let owner = |path: &Vec<String>| {
        modules.iter().copied().filter(|module| path.starts_with(module)).max_by_key(|module| module.len())
    };
    let mut left: BTreeMap<_, Vec<_>> = files
        .iter()
        .map(|(_, module, used)| (module, used.iter().filter_map(owner).filter(|other| *other != module).collect()))
        .collect();
    assert!(left.values().any(|used| !used.is_empty()));
    while let Some((&leaf, _)) = left.iter().find(|(_, used)| used.iter().all(|other| !left.contains_key(other))) {
        left.remove(leaf);
    }
    assert_eq!(left, BTreeMap::new());
}
