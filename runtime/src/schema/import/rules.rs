//! The options that apply by path, and which declarations each reaches.
//!
//! Paths match as in prost-build. One that starts with `.` is a full name, and covers all that is inside it. Any other
//! is the end of a full name. `.` alone covers everything.

use std::{format, iter, prelude::rust_2024::*, vec};

use super::identifiers::{camel_case, escape, snake_case};
use super::layout::is_time;
use super::select::Item;
use super::{ImportError, Options};
use crate::reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, Kind, Scalar};

/// An option that takes a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    ExternPath,
    TypeAttribute,
    MessageAttribute,
    EnumAttribute,
    FieldAttribute,
    FieldType,
    Bytes,
    Boxed,
    Unboxed,
    Lazy,
    HashMap,
    BtreeMap,
    SkipDebug,
    DropUnknown,
    ServiceAttribute,
    ClientAttribute,
    ServerAttribute,
    ClientModAttribute,
    ServerModAttribute,
    TraitAttribute,
}

/// What a path can name.
#[derive(Clone, Copy)]
pub(super) enum Target<'p> {
    Item(Item<'p>),
    Field(FieldDescriptor<'p>),
    /// A value of an enum, by its name.
    EnumValue(EnumDescriptor<'p>, &'p str),
}

/// One use of an option.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub(super) setting: Setting,
    pub(super) path: String,
    /// The attribute, or the path of the Rust type.
    pub(super) code: String,
    /// The adapter of a `field_type`, or nothing.
    pub(super) adapter: String,
}

/// All the rules, in the order in which they were given.
#[derive(Clone, Debug, Default)]
pub(super) struct Rules(pub(super) Vec<Rule>);

impl Setting {
    /// The name of the importer's method.
    pub(super) fn name(self) -> String {
        snake_case(&format!("{self:?}"))
    }

    fn applies_to(self, target: Target<'_>) -> bool {
        use Setting::*;
        match (self, target) {
            (ExternPath, Target::Item(item)) => item.type_name().is_some(),
            (TypeAttribute | SkipDebug, Target::Item(item)) => !matches!(item, Item::Service(_) | Item::Extension(_)),
            (MessageAttribute | DropUnknown, Target::Item(Item::Message(_)))
            | (EnumAttribute, Target::Item(Item::Enum(_) | Item::Oneof(_)))
            | (FieldAttribute, Target::Item(Item::Oneof(_)) | Target::Field(_) | Target::EnumValue(..))
            | (FieldType, Target::Field(_)) => true,
            (Bytes, Target::Field(field)) => matches!(field.kind(), Kind::Scalar(Scalar::Bytes)),
            (Boxed | Unboxed, Target::Field(field)) => {
                field.kind().as_message().is_some() && !field.is_list() && !field.is_map()
            }
            (Lazy, Target::Field(field)) => field.kind().as_message().is_some(),
            (HashMap | BtreeMap, Target::Field(field)) => field.is_map(),
            (_, Target::Item(Item::Service(_))) => self.subject() == "service",
            _ => false,
        }
    }

    /// What it applies to, in words.
    fn subject(self) -> &'static str {
        use Setting::*;
        match self {
            ExternPath | TypeAttribute | SkipDebug => "type",
            MessageAttribute | DropUnknown => "message",
            EnumAttribute => "enum or oneof",
            FieldAttribute | FieldType => "field",
            Bytes => "bytes field",
            Boxed | Unboxed => "singular message field",
            Lazy => "message field",
            HashMap | BtreeMap => "map field",
            ServiceAttribute | ClientAttribute | ServerAttribute | ClientModAttribute | ServerModAttribute
            | TraitAttribute => "service",
        }
    }
}

impl Target<'_> {
    /// Its full names, each after a `.`. A member of a oneof is named with its oneof and without. tonic-build finds a
    /// service's modules by their package.
    fn names(self) -> Vec<String> {
        match self {
            Self::Item(item @ Item::Service(service)) => {
                vec![format!(".{}", item.full_name()), format!(".{}", service.package())]
            }
            Self::Item(item) => vec![format!(".{}", item.full_name())],
            Self::EnumValue(enumeration, name) => vec![format!(".{}.{name}", enumeration.full_name())],
            Self::Field(field) => {
                let message = field.containing_message();
                if let Some(extension) = message.as_extension() {
                    return vec![format!(".{}", extension.full_name())];
                }
                let scopes = iter::once(Item::Message(message)).chain(field.oneof().map(Item::Oneof));
                scopes.map(|scope| format!(".{}.{}", scope.full_name(), field.name())).collect()
            }
        }
    }
}

/// The class of closeness of a path that is the end of a name. Those below it are only around the name.
const AN_END: u8 = 2;

/// How closely `path` names `name`, if at all. The full name is closest, then its ends, and then what is around it.
fn closeness(path: &str, name: &str) -> Option<(u8, usize)> {
    let class = match path {
        "." => 0,
        _ if path == name => 3,
        _ if path.starts_with('.') => name.strip_prefix(path)?.starts_with('.').then_some(1)?,
        _ => name.strip_suffix(path)?.ends_with('.').then_some(AN_END)?,
    };
    Some((class, path.len()))
}

impl Rules {
    pub(super) fn has(&self, setting: Setting) -> bool {
        self.0.iter().any(|rule| rule.setting == setting)
    }

    fn matches(&self, settings: &[Setting], target: Target<'_>) -> Vec<((u8, usize), &Rule)> {
        let mut names = None;
        let rules = self.0.iter().filter(|rule| settings.contains(&rule.setting) && rule.setting.applies_to(target));
        let ranked = rules.filter_map(|rule| {
            let names = names.get_or_insert_with(|| target.names());
            Some((names.iter().filter_map(|name| closeness(&rule.path, name)).max()?, rule))
        });
        ranked.collect()
    }

    /// The code of each rule of these settings that reaches `target`.
    pub(super) fn attributes(&self, settings: &[Setting], target: Target<'_>) -> Vec<&str> {
        self.matches(settings, target).into_iter().map(|(_, rule)| rule.code.as_str()).collect()
    }

    /// The rule of these settings that names `target` most closely. Of two alike it is the later.
    pub(super) fn closest(&self, settings: &[Setting], target: Target<'_>) -> Option<&Rule> {
        self.matches(settings, target).into_iter().max_by_key(|(closeness, _)| *closeness).map(|(_, rule)| rule)
    }

    pub(super) fn reaches(&self, setting: Setting, target: Target<'_>) -> bool {
        self.closest(&[setting], target).is_some()
    }

    /// The `field_type` of a field, which may have only an adapter.
    pub(super) fn field_type(&self, field: FieldDescriptor<'_>) -> Option<&Rule> {
        self.closest(&[Setting::FieldType], Target::Field(field))
    }

    /// The Rust type that `field_type` gives a field.
    pub(super) fn own_type(&self, field: FieldDescriptor<'_>) -> Option<&str> {
        self.field_type(field).map(|rule| rule.code.trim()).filter(|code| !code.is_empty())
    }

    /// Whether the field's values are `Lazy` or `LazyRef`.
    pub(super) fn is_lazy(&self, field: FieldDescriptor<'_>, options: Options) -> bool {
        self.reaches(Setting::Lazy, Target::Field(field)) && self.why_not_lazy(field, options).is_none()
    }

    fn why_not_lazy(&self, field: FieldDescriptor<'_>, options: Options) -> Option<&'static str> {
        Some(match field.kind().as_message()? {
            _ if field.is_group() => "is a group, which has no length to step over",
            _ if self.field_type(field).is_some() => "has a `field_type`",
            message if options.borrowed && is_time(message) => "is a time, which borrows nothing",
            _ => return None,
        })
    }

    /// Fails if a rule asks of `field` what it cannot be.
    fn check_field(&self, field: FieldDescriptor<'_>, name: &str, options: Options) -> Result<(), ImportError> {
        if field.declared_default().is_some() && self.field_type(field).is_some() {
            return Err(ImportError::settings(format!(
                "`field_type`: `{name}` has a default in the schema, which another type or an adapter cannot keep"
            )));
        }
        let is_named = || self.matches(&[Setting::Lazy], Target::Field(field)).iter().any(|(it, _)| it.0 >= AN_END);
        match self.why_not_lazy(field, options).filter(|_| is_named()) {
            Some(cause) => Err(ImportError::settings(format!("`lazy`: `{name}` {cause}, so it cannot be lazy"))),
            None => Ok(()),
        }
    }

    /// The Rust path of an item that `extern_path` puts elsewhere.
    pub(super) fn extern_path(&self, item: Item<'_>) -> Option<String> {
        if matches!(item, Item::Service(_)) || !self.has(Setting::ExternPath) {
            return None;
        }
        let name = format!(".{}", item.full_name());
        let rules = self.0.iter().filter(|rule| rule.setting == Setting::ExternPath);
        let (_, rule) = rules.filter_map(|rule| Some((closeness(&rule.path, &name)?, rule))).max_by_key(|it| it.0)?;
        let inner: Vec<_> = name[rule.path.len()..].split('.').filter(|part| !part.is_empty()).collect();
        let Some((last, modules)) = inner.split_last() else { return Some(rule.code.clone()) };
        // If the rule names a message, what is inside it is in the module that is named after its Rust type.
        let split = rule.code.rfind("::").map_or(0, |place| place + 2);
        let root = match rule.code.split_at(split) {
            (parent, ty) if ty.starts_with(char::is_uppercase) => format!("{parent}{}", escape(&snake_case(ty))),
            _ => rule.code.clone(),
        };
        let modules = modules.iter().map(|part| escape(&snake_case(part)));
        Some(iter::once(root).chain(modules).chain([escape(&camel_case(last))]).collect::<Vec<_>>().join("::"))
    }

    /// Fails unless each path but `.` reaches something: for `extern_path` in `pool`, and otherwise among `declared`.
    pub(super) fn check<'p>(
        &self,
        pool: &'p DescriptorPool,
        declared: impl Iterator<Item = Item<'p>>,
        options: Options,
    ) -> Result<(), ImportError> {
        if self.0.is_empty() {
            return Ok(());
        }
        let with_names = |target: Target<'p>| (target, target.names());
        let mut in_output: Vec<_> = declared.flat_map(targets_in).map(with_names).collect();
        in_output.sort_by(|a, b| a.1.cmp(&b.1));
        let in_pool = super::select::closure(pool.files().flat_map(Item::in_file), Item::nested);
        let in_pool: Vec<_> = in_pool.into_iter().map(Target::Item).map(with_names).collect();
        for Rule { setting, path, code, adapter } in &self.0 {
            let (option, is_extern) = (setting.name(), *setting == Setting::ExternPath);
            if (is_extern || *setting == Setting::FieldType) && code.trim().is_empty() && adapter.trim().is_empty() {
                return Err(ImportError::settings(format!("`{option}`: `{path}` is given no Rust path")));
            }
            let targets = if is_extern { &in_pool } else { &in_output };
            let names = targets.iter().filter(|(target, _)| setting.applies_to(*target)).flat_map(|(_, names)| names);
            let is_allowed = path.starts_with('.') || !is_extern;
            if path == "." || is_allowed && names.clone().any(|name| closeness(path, name).is_some()) {
                continue;
            }
            let hint = suggestion(path, names).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            return Err(ImportError::settings(format!("`{option}`: `{path}` matches no {}{hint}", setting.subject())));
        }
        in_output.iter().try_for_each(|(target, names)| match target {
            Target::Field(field) => self.check_field(*field, &names[0], options),
            _ => Ok(()),
        })
    }
}

/// An item, and its fields or values.
fn targets_in(item: Item<'_>) -> Vec<Target<'_>> {
    let mut targets = vec![Target::Item(item)];
    targets.extend(item.fields().into_iter().map(Target::Field));
    if let Item::Enum(enumeration) = item {
        targets.extend(enumeration.values().map(|value| Target::EnumValue(enumeration, value.name())));
    }
    targets
}

/// The one of `names`, or of the scopes around them, that is most like `path`.
fn suggestion<'a>(path: &str, names: impl Iterator<Item = &'a String>) -> Option<&'a str> {
    let path = path.trim_matches('.').to_lowercase();
    let scopes =
        names.flat_map(|name| name.match_indices('.').skip(1).map(|(end, _)| &name[..end]).chain([name.as_str()]));
    let parts = path.split('.').count();
    let distances = scopes.collect::<std::collections::BTreeSet<_>>().into_iter().map(|scope| {
        let start = scope.rmatch_indices('.').take(parts).last().map_or(0, |(dot, _)| dot + 1);
        let distance = |text: &str| strsim::damerau_levenshtein(&path, &text.to_lowercase());
        // A right name under a wrong package is close too.
        let same_end =
            scope.rsplit('.').next().zip(path.rsplit('.').next()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        (distance(&scope[start..]).min(distance(&scope[1..])), same_end, scope)
    });
    let close = distances.filter(|(distance, same_end, _)| *same_end || *distance <= (path.len() / 3).max(1));
    close.min_by_key(|(distance, ..)| *distance).map(|(.., scope)| scope)
}
