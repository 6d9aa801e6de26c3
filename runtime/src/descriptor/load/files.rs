//! The files of a set: their names, dialects and imports.

use alloc::format;
use alloc::{collections::BTreeMap, string::String, vec::Vec};

use super::{Loader, OpenFile, Result, Supply};
use crate::descriptor::def::{Children, FileDef};
use crate::descriptor::error::shown;
use crate::descriptor::{SchemaError, SchemaErrorKind, Syntax, graph};
use crate::well_known::descriptor::{Edition, FileDescriptorProto};

/// Drops repeated files and adds the official ones that are missing. Gives the files, and their indices by name.
pub(super) fn gather(
    given: Vec<FileDescriptorProto>,
    supply: Supply,
) -> Result<(Vec<FileDescriptorProto>, BTreeMap<String, u32>)> {
    let (mut files, mut names) = (Vec::new(), BTreeMap::new());
    for (position, file) in given.into_iter().enumerate() {
        match names.get(file.name()) {
            _ if file.name().is_empty() => refuse!("", "file {position} of the set has no name"),
            Some(&index) if files[index as usize] == file => {}
            Some(_) => {
                return Err(SchemaError::new("", "the set has two different files of this name")
                    .of_kind(SchemaErrorKind::Conflict)
                    .in_file(file.name()));
            }
            None => {
                names.insert(file.name().into(), files.len() as u32);
                files.push(file);
            }
        }
    }
    let mut next = 0;
    while next < files.len() {
        for import in files[next].dependency.clone() {
            if !names.contains_key(&import)
                && let Some(official) = supply(&import)
            {
                names.insert(import, files.len() as u32);
                files.push(official);
            }
        }
        next += 1;
    }
    Ok((files, names))
}

impl<'a> Loader<'a> {
    pub(super) fn open_files(&mut self, protos: &'a [FileDescriptorProto]) -> Result {
        let mut passed_on = Vec::new();
        for proto in protos {
            self.open_file(proto, &mut passed_on).map_err(|error| error.in_file(proto.name()))?;
        }
        passed_on.into_iter().for_each(|index| self.files[index as usize].passed_on = true);

        let edges: Vec<Vec<usize>> =
            self.files.iter().map(|f| f.imports.iter().map(|&i| i as usize).collect()).collect();
        for cycle in graph::components(&edges) {
            let (first, last) = (cycle[0], cycle[cycle.len() - 1]);
            if first != last || edges[first].contains(&first) {
                let cause = format!("it imports itself, by way of `{}`", shown(protos[last].name()));
                return Err(SchemaError::new("", cause).of_kind(SchemaErrorKind::Import).in_file(protos[first].name()));
            }
        }
        Ok(())
    }

    fn open_file(&mut self, proto: &'a FileDescriptorProto, passed_on: &mut Vec<u32>) -> Result {
        let imported = |position: i32| match usize::try_from(position).ok().and_then(|i| proto.dependency.get(i)) {
            Some(name) => Ok(self.pool.file_names.get(name).copied()),
            None => refuse!("", "it marks import {position} as public or weak, but has no such import"),
        };
        for &position in &proto.public_dependency {
            passed_on.extend(imported(position)?);
        }
        let mut weak = proto.weak_dependency.clone();
        weak.iter().try_for_each(|&position| imported(position).map(drop))?;
        weak.sort_unstable();

        let mut imports = Vec::new();
        for (position, name) in (0..).zip(&proto.dependency) {
            match imported(position)? {
                Some(index) => imports.push(index),
                None if weak.binary_search(&position).is_ok() => {}
                None => {
                    refuse!(Import: "", "it imports `{}`, which the set lacks (protoc needs --include_imports)", shown(name))
                }
            }
        }

        let locations = proto.source_code_info.iter().flat_map(|info| &info.location);
        let commented = locations.filter(|at| at.leading_comments.is_some() || at.trailing_comments.is_some());
        let mut sorted = imports.clone();
        sorted.sort_unstable();
        let comments = commented.map(|at| (&at.path[..], at)).collect();
        self.files.push(OpenFile { comments, imports: sorted, passed_on: false });
        let docs = self.docs(self.pool.files.len() as u32, &[FileDescriptorProto::PACKAGE_FIELD_NUMBER as i32]);
        self.pool.files.push(FileDef {
            name: proto.name().into(),
            package: proto.package().into(),
            syntax: syntax(proto)?,
            docs: docs.into_owned(),
            imports,
            children: Children::default(),
            services: Vec::new(),
        });
        Ok(())
    }
}

fn syntax(proto: &FileDescriptorProto) -> Result<Syntax> {
    Ok(match (proto.syntax(), proto.edition) {
        ("" | "proto2", None | Some(Edition::Proto2)) => Syntax::Proto2,
        ("proto3", None | Some(Edition::Proto3)) => Syntax::Proto3,
        ("editions", Some(Edition::Edition2023)) => Syntax::Edition2023,
        ("editions", Some(Edition::Edition2024 | Edition::Unstable)) => Syntax::Edition2024,
        ("editions", _) => refuse!(Unsupported: "", "its edition is not supported: only 2023 and 2024 are"),
        ("" | "proto2" | "proto3", Some(_)) => refuse!("", "it has an edition, but its syntax is not `editions`"),
        (other, _) => refuse!(Unsupported: "", "the syntax `{}` is unknown", shown(other)),
    })
}
