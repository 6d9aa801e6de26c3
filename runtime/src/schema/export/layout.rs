//! Nests declarations by their names, and divides the top-level ones among files that import each other in no cycle.
//!
//! A group is the declarations that name one file, or those of a package that name none. It is one file unless it is
//! in a cycle of groups. The groups of such a cycle are ranked, and each
//! declaration gets a round: that of what it refers to, and one more if that is of a later rank. A file is one round
//! of one group, so imports always point to an earlier round or rank.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec, vec::Vec};

use super::collect::{Item, Named};
use super::official::{self, OfficialFile};
use super::options::{self, Encoded, SourceFile};
use super::{PackageSettings, Result};
use crate::Message;
use crate::descriptor::graph::components;
use crate::descriptor::names::split;

pub(super) struct Layout<'p> {
    pub(super) nodes: Vec<Node<'p>>,
    /// Each after those that it imports.
    pub(super) files: Vec<File<'p>>,
}

pub(super) struct Node<'p> {
    pub(super) full_name: String,
    package: &'p str,
    /// The first of it and its contents to name a file.
    source: Option<Item<'p>>,
    /// `None` for a message that is not exported itself, and is only the scope of others.
    pub(super) named: Option<Named<'p>>,
    pub(super) children: Vec<usize>,
    parent: Option<usize>,
}

pub(super) struct File<'p> {
    pub(super) path: String,
    pub(super) package: &'p str,
    pub(super) imports: BTreeSet<String>,
    /// The top-level nodes.
    pub(super) nodes: Vec<usize>,
    /// Which of Google's files it is, unless it is a loaded copy of one.
    pub(super) official: Option<&'static OfficialFile>,
    pub(super) source: SourceFile,
}

/// What would be one file if there were no cycles: a package, and the path that was chosen for the file, if any.
type Group<'p> = (&'p str, Option<String>);

type Packages = BTreeMap<String, PackageSettings>;

impl<'p> Node<'p> {
    fn group(&self, packages: &Packages) -> Group<'p> {
        // Only Google's own declarations go in Google's files.
        let named = self.source.and_then(Item::file_name).filter(|path| !official::is_official_file(path));
        let official = official::declaring(&self.full_name).map(OfficialFile::path);
        (self.package, official.or(named.map(String::from)).or_else(|| packages.get(self.package)?.path.clone()))
    }
}

pub(super) fn arrange<'p>(declarations: Vec<Named<'p>>, packages: &Packages) -> Result<Layout<'p>> {
    let nodes = nest(declarations);
    let tops = || (0..nodes.len()).filter(|&node| nodes[node].parent.is_none());
    if let Some(package) = packages.keys().find(|package| nodes.iter().all(|node| node.package != *package)) {
        refuse!(Undefined: package, "a path or options are set for this package, but the schema has nothing in it");
    }

    let mut groups: BTreeMap<Group<'_>, usize> = BTreeMap::new();
    let (mut group_of, mut sources) = (vec![0; nodes.len()], Vec::new());
    for top in tops() {
        let node = &nodes[top];
        group_of[top] = *groups.entry(node.group(packages)).or_insert(sources.len());
        if group_of[top] == sources.len() {
            let mut source = node.source.map(SourceFile::of).transpose()?.unwrap_or_default();
            packages.get(node.package).into_iter().for_each(|chosen| source.options.merge_from(&chosen.options));
            sources.push(source);
        }
    }
    let edges = top_level_references(&nodes, |top| &sources[group_of[top]])?;
    let mut group_edges = vec![Vec::new(); groups.len()];
    tops().for_each(|top| group_edges[group_of[top]].extend(edges[top].iter().map(|&target| group_of[target])));
    // For each group: its cycle, and its rank there.
    let mut standing = vec![(0, 0); groups.len()];
    for (cycle, members) in components(&group_edges).into_iter().enumerate() {
        members.into_iter().enumerate().for_each(|(rank, group)| standing[group] = (cycle, rank));
    }

    let mut rounds = vec![0; nodes.len()];
    for knot in components(&edges) {
        let first = knot[0];
        if let Some(&other) = knot.iter().find(|&&other| group_of[other] != group_of[first]) {
            let unit = if nodes[first].package == nodes[other].package { "file" } else { "package" };
            refuse!(Import:
                &nodes[first].full_name,
                "it and {} refer to each other (themselves or through nested types) from different {unit}s, \
                 but .proto files cannot import each other; give them the same `{unit}`",
                nodes[other].full_name
            );
        }
        let (cycle, rank) = standing[group_of[first]];
        let targets = knot.iter().flat_map(|&member| &edges[member]).map(|&to| (rounds[to], standing[group_of[to]]));
        let needed = targets.filter(|(_, to)| to.0 == cycle).map(|(round, to)| round + usize::from(to.1 > rank));
        let round = needed.max().unwrap_or(0);
        knot.into_iter().for_each(|member| rounds[member] = round);
    }

    let mut contents: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for top in tops() {
        let (cycle, rank) = standing[group_of[top]];
        contents.entry((cycle, rounds[top], rank)).or_default().push(top);
    }
    let files = contents.into_values().map(|members| {
        let (first, source) = (&nodes[members[0]], sources[group_of[members[0]]].clone());
        let (package, path) = first.group(packages);
        let is_loaded = first.source.and_then(Item::file).is_some();
        let official = official::declaring(&first.full_name).filter(|_| !is_loaded);
        File { path: path.unwrap_or_default(), package, imports: BTreeSet::new(), nodes: members, official, source }
    });
    let mut files: Vec<_> = files.collect();
    name_files(&mut files)?;
    add_imports(&mut files, &edges);
    Ok(Layout { nodes, files })
}

/// Makes a node of each declaration, under the message that its name implies.
fn nest<'p>(declarations: Vec<Named<'p>>) -> Vec<Node<'p>> {
    let node = |full_name, package, named| Node {
        full_name,
        package,
        source: None,
        named,
        children: Vec::new(),
        parent: None,
    };
    let (mut nodes, mut messages): (Vec<Node<'p>>, _) = (Vec::new(), BTreeMap::new());
    for named in declarations {
        let package = named.package;
        let mut inner = nodes.len();
        if matches!(named.item, Item::Message(_)) {
            inner = *messages.entry((package, named.full_name.clone())).or_insert(inner);
        }
        if let Some(scope) = nodes.get_mut(inner) {
            scope.named = Some(named);
            continue;
        }
        nodes.push(node(named.full_name.clone(), package, Some(named)));
        while split(&nodes[inner].full_name).0.len() > package.len() {
            let scope = String::from(split(&nodes[inner].full_name).0);
            let outer = *messages.entry((package, scope.clone())).or_insert(nodes.len());
            let is_new = outer == nodes.len();
            if is_new {
                nodes.push(node(scope, package, None));
            }
            nodes[inner].parent = Some(outer);
            nodes[outer].children.push(inner);
            if !is_new {
                break;
            }
            inner = outer;
        }
    }
    for index in 0..nodes.len() {
        let source = nodes[index].named.as_ref().map(|named| named.item).filter(|item| item.file_name().is_some());
        let outermost = top(&nodes, index);
        nodes[outermost].source = nodes[outermost].source.or(source);
    }
    nodes
}

/// The top-level node that is `node` or has it inside.
fn top(nodes: &[Node<'_>], node: usize) -> usize {
    core::iter::successors(Some(node), |&node| nodes[node].parent).last().unwrap_or(node)
}

/// For each top-level node, the top-level nodes that it or anything in it refers to. A custom option refers to its
/// extension, and a node to those of its file's options.
fn top_level_references<'s>(nodes: &[Node<'_>], source: impl Fn(usize) -> &'s SourceFile) -> Result<Vec<Vec<usize>>> {
    let declared =
        || nodes.iter().enumerate().filter_map(|(index, node)| Some((top(nodes, index), node.named.as_ref()?)));
    let by_name: BTreeMap<_, _> = declared().map(|(top, named)| (&*named.full_name, top)).collect();
    let mut by_number = BTreeMap::new();
    for (top, named) in declared() {
        if let Item::Extension(extension) = named.item {
            by_number.entry((extension.extendee().full_name().into_owned(), extension.number())).or_insert(top);
        }
    }
    let mut edges = vec![Vec::new(); nodes.len()];
    for (top, named) in declared() {
        let of_file = edges[top].is_empty().then(|| Encoded::new(String::new, &source(top).options)).flatten();
        let custom = options::within(named)?.into_iter().chain(of_file).flat_map(|options| options.custom());
        edges[top].extend(custom.filter_map(|option| by_number.get(&option)));
        edges[top].extend(named.references().iter().filter_map(|target| by_name.get(&*target.full_name)));
    }
    Ok(edges)
}

/// Gives each file a path of its own. On entry it has its group's, or none.
fn name_files(files: &mut [File<'_>]) -> Result {
    // The last file of a group imports the others, so it gets the plain name.
    let (mut chosen, mut unnamed) = (BTreeMap::new(), Vec::new());
    for (index, file) in files.iter().enumerate().rev() {
        match (!file.path.is_empty()).then(|| chosen.insert(file.path.clone(), file.package)) {
            Some(None) => {}
            Some(Some(other)) if other != file.package => {
                refuse!(Conflict: "", "the packages `{other}` and `{}` are both in {}; a file has one", file.package, file.path)
            }
            _ => unnamed.push(index),
        }
    }
    // The paths that we make up differ in more than case, for the file systems that ignore it.
    let mut taken: BTreeSet<_> = chosen.keys().map(|path| path.to_ascii_lowercase()).collect();
    let mut counts = BTreeMap::new();
    for file in unnamed {
        let File { path, package, .. } = &mut files[file];
        let stem = match (path.trim_end_matches(".proto"), *package) {
            ("", "") => "schema".into(),
            ("", package) => package.replace('.', "/"),
            (stem, _) => stem.into(),
        };
        let count = counts.entry(stem.to_ascii_lowercase()).or_insert(0);
        *path = loop {
            *count += 1;
            let path = if *count == 1 { format!("{stem}.proto") } else { format!("{stem}_{count}.proto") };
            if !official::is_official_file(&path) && taken.insert(path.to_ascii_lowercase()) {
                break path;
            }
        };
    }
    Ok(())
}

fn add_imports(files: &mut [File<'_>], edges: &[Vec<usize>]) {
    let mut file_of = vec![0; edges.len()];
    for (index, file) in files.iter().enumerate() {
        file.nodes.iter().for_each(|&node| file_of[node] = index);
    }
    for index in 0..files.len() {
        let targets = files[index].nodes.iter().flat_map(|&node| &edges[node]).map(|&target| file_of[target]);
        let imported: BTreeSet<_> = targets.filter(|&file| file != index).collect();
        files[index].imports = imported.into_iter().map(|file| files[file].path.clone()).collect();
    }
}
