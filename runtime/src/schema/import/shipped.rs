//! Tells which types of a schema are those that the runtime ships, so that the output can use ours.
//!
//! The name is not enough, since a project may have a changed copy of one of Google's files. A type is ours only if
//! ours has all that it has, and the same holds for every type that it reaches.

use std::borrow::Cow;
use std::collections::HashMap;
use std::prelude::rust_2024::*;

use super::select::{Item, closure};
use crate::Message;
use crate::reflect::{DescriptorPool, MessageDescriptor};
use crate::schema::export::{self, collect::Item as Exported};
use crate::well_known::{self as known, descriptor};

/// The module of ours that has a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shipped {
    WellKnown,
    Descriptor,
}

/// The full names of the types of `pool` that we ship. Those of descriptor.proto have no borrowed form.
pub(super) fn shipped(pool: &DescriptorPool, borrowed: bool) -> HashMap<Cow<'static, str>, Shipped> {
    let theirs = |name: &str| pool.message(name).map(Item::Message).or(pool.enumeration(name).map(Item::Enum));
    let mut all = HashMap::new();
    for (item, module) in ours(borrowed) {
        if let Some(name) = item.type_name().filter(|name| theirs(name).is_some_and(|copy| fits(copy, item))) {
            all.insert(name, module);
        }
    }
    // A type that holds a changed one is changed too, and so is a type that is nested in one.
    loop {
        let is_changed = |item: Item<'_>| item.type_name().is_some_and(|name| !all.contains_key(&*name));
        let touches_changed =
            |item: Item<'_>| item.mentions().into_iter().chain(item.parent().map(Item::Message)).any(is_changed);
        let changed: Vec<_> = all.keys().filter(|name| theirs(name).is_some_and(touches_changed)).cloned().collect();
        if changed.is_empty() {
            return all;
        }
        changed.iter().for_each(|name| _ = all.remove(name));
    }
}

/// Whether `ours` can stand for `theirs`, which has the same name.
fn fits(theirs: Item<'_>, ours: Item<'_>) -> bool {
    match (theirs, ours) {
        (Item::Message(theirs), Item::Message(ours)) => {
            export::fits(Exported::Message(theirs), Exported::Message(ours))
        }
        (Item::Enum(theirs), Item::Enum(ours)) => export::fits(Exported::Enum(theirs), Exported::Enum(ours)),
        _ => false,
    }
}

fn ours(borrowed: bool) -> Vec<(Item<'static>, Shipped)> {
    let well_known = [
        known::Api::descriptor(),
        known::BoolValue::descriptor(),
        known::BytesValue::descriptor(),
        known::DoubleValue::descriptor(),
        known::Duration::descriptor(),
        known::Empty::descriptor(),
        known::Enum::descriptor(),
        known::FieldMask::descriptor(),
        known::FloatValue::descriptor(),
        known::Int32Value::descriptor(),
        known::Int64Value::descriptor(),
        known::StringValue::descriptor(),
        known::Struct::descriptor(),
        known::Timestamp::descriptor(),
        known::Type::descriptor(),
        known::UInt32Value::descriptor(),
        known::UInt64Value::descriptor(),
    ];
    let descriptors = [
        descriptor::FeatureSetDefaults::descriptor(),
        descriptor::FileDescriptorSet::descriptor(),
        descriptor::GeneratedCodeInfo::descriptor(),
        descriptor::feature_set::VisibilityFeature::descriptor(),
    ];
    let items = |roots: &[MessageDescriptor<'static>], module| {
        closure(roots.iter().copied().map(Item::Message), Item::mentions).into_iter().map(move |item| (item, module))
    };
    let descriptors = if borrowed { &[][..] } else { &descriptors };
    items(&well_known, Shipped::WellKnown).chain(items(descriptors, Shipped::Descriptor)).collect()
}
