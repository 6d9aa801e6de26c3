//! Nests declarations by their names, and divides the top-level ones among files that import each other in no cycle.
//!
//! A package is one file unless it is in a cycle of packages. The packages of such a cycle are ranked, and each
//! declaration gets a round: that of what it refers to, and one more if that is of a later rank. A file is one round
//! of one package, so imports always point to an earlier round or rank.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec, vec::Vec};

use super::Result;
use super::collect::{Item, Named};
use super::official::{self, OfficialFile};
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
    pub(super) official: Option<&'static OfficialFile>,
}

/// What would be one file if there were no cycles: a package, or one official file of `google.protobuf`.
type Group<'p> = (&'p str, Option<String>);

pub(super) fn arrange(declarations: Vec<Named<'_>>) -> Result<Layout<'_>> {
    let nodes = nest(declarations);
    let edges = top_level_references(&nodes);
    let tops = || (0..nodes.len()).filter(|&node| nodes[node].parent.is_none());

    let mut groups: BTreeMap<Group<'_>, usize> = BTreeMap::new();
    let mut group_of = vec![0; nodes.len()];
    for top in tops() {
        let group = (nodes[top].package, official::declaring(&nodes[top].full_name).map(OfficialFile::path));
        let next = groups.len();
        group_of[top] = *groups.entry(group).or_insert(next);
    }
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
            refuse!(Import:
                &nodes[first].full_name,
                "it and {} refer to each other (themselves or through nested types) from different packages, \
                 but .proto files cannot import each other; give them the same `package`",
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
    let files = name_files(&nodes, &edges, contents.into_values());
    Ok(Layout { nodes, files })
}

/// Makes a node of each declaration, under the message that its name implies.
fn nest<'p>(declarations: Vec<Named<'p>>) -> Vec<Node<'p>> {
    let node = |full_name, package, named| Node { full_name, package, named, children: Vec::new(), parent: None };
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
    nodes
}

/// For each top-level node, the top-level nodes that it or anything in it refers to.
fn top_level_references(nodes: &[Node<'_>]) -> Vec<Vec<usize>> {
    let top = |node| core::iter::successors(Some(node), |&node: &usize| nodes[node].parent).last().unwrap_or(node);
    let declared = || nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.named.as_ref()?)));
    let by_name: BTreeMap<_, _> = declared().map(|(index, named)| (&*named.full_name, top(index))).collect();
    let mut edges = vec![Vec::new(); nodes.len()];
    for (index, named) in declared() {
        edges[top(index)].extend(named.references().iter().filter_map(|target| by_name.get(&*target.full_name)));
    }
    edges
}

fn name_files<'p>(
    nodes: &[Node<'p>],
    edges: &[Vec<usize>],
    contents: impl Iterator<Item = Vec<usize>>,
) -> Vec<File<'p>> {
    let mut files: Vec<_> = contents
        .map(|members| {
            let Node { full_name, package, .. } = &nodes[members[0]];
            let official = official::declaring(full_name);
            File { path: String::new(), package, imports: BTreeSet::new(), nodes: members, official }
        })
        .collect();

    // Paths differ in more than case, for the file systems that ignore it. The last file of a package imports the
    // others, so it gets the plain name.
    let (mut taken, mut counts) = (BTreeSet::new(), BTreeMap::new());
    let mut file_of = vec![0; nodes.len()];
    for (index, file) in files.iter_mut().enumerate().rev() {
        file.nodes.iter().for_each(|&node| file_of[node] = index);
        let stem = if file.package.is_empty() { "schema".into() } else { file.package.replace('.', "/") };
        let count = counts.entry(stem.to_ascii_lowercase()).or_insert(0);
        file.path = file.official.map(OfficialFile::path).unwrap_or_else(|| {
            loop {
                *count += 1;
                let path = if *count == 1 { format!("{stem}.proto") } else { format!("{stem}_{count}.proto") };
                if !official::is_official_file(&path) && taken.insert(path.to_ascii_lowercase()) {
                    break path;
                }
            }
        });
    }
    for index in 0..files.len() {
        let targets = files[index].nodes.iter().flat_map(|&node| &edges[node]).map(|&target| file_of[target]);
        files[index].imports = targets.filter(|&file| file != index).map(|file| files[file].path.clone()).collect();
    }
    files
}
