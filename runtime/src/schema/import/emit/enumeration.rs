//! Writes an enum, and names its variants.

use std::collections::{HashMap, HashSet};
use std::{format, iter, prelude::rust_2024::*};

use super::super::identifiers::{Namespace, camel_case, derived, escape};
use super::{Emitter, Item, Options, Scope, Setting, Target, naming, note_variants, ranges};
use crate::reflect::{EnumDescriptor, EnumValueDescriptor};

impl<'t, 'p> Emitter<'t, 'p> {
    pub(super) fn enumeration(&self, scope: &mut Scope<'t>, enumeration: EnumDescriptor<'p>) {
        scope.docs(enumeration.docs(), enumeration.is_deprecated());
        let name = self.derive(scope, Item::Enum(enumeration), "Enumeration");
        let mut options = naming(enumeration.package(), &enumeration.name_in_package(), &name);
        let is_nested = enumeration.parent().is_some();
        options.extend(self.source(scope, &enumeration.full_name(), enumeration.file_name(), is_nested));
        options.extend(enumeration.is_closed().then(|| "closed".into()));
        options.extend(ranges("reserved", enumeration.reserved_ranges(), i32::MAX, enumeration.reserved_names()));
        scope.attribute("enumeration", &options);
        if self.options.prost_compatible {
            scope.line("#[repr(i32)]");
        }

        let mut aliases: HashMap<i32, Vec<String>> = HashMap::new();
        for alias in enumeration.values().filter(|value| value.is_alias()) {
            aliases.entry(alias.number()).or_default().push(format!("alias = {:?}", alias.name()));
        }
        let variants = variant_names(enumeration, self.options);
        note_variants(scope, &name, &variants);
        scope.block(&format!("pub enum {name}"), |scope| {
            for (value, variant) in iter::zip(distinct_values(enumeration), variants) {
                scope.docs(value.docs(), value.is_deprecated());
                if value.number() == enumeration.default_number() {
                    scope.line("#[default]");
                }
                let mut options = naming("", value.name(), &derived::value_name(&enumeration.name(), &variant));
                options.extend(aliases.remove(&value.number()).unwrap_or_default());
                scope.attribute("value", &options);
                let target = Target::EnumValue(enumeration, value.name());
                scope.verbatim(&self.rules.attributes(&[Setting::FieldAttribute], target));
                scope.line(&format!("{variant} = {},", value.number()));
            }
        });
        if self.options.prost_compatible {
            self.prost_enum_methods(scope, &name);
        }
    }

    /// An expression for the variant that has `number`.
    pub(super) fn variant(&self, scope: &mut Scope<'t>, enumeration: EnumDescriptor<'p>, number: i32) -> String {
        if enumeration.value_by_number(number).is_some_and(|value| value.is_deprecated()) {
            scope.lints.insert("deprecated");
        }
        let item = Item::Enum(enumeration);
        // Of an enum that is declared elsewhere, only the numbers are known here.
        if !self.selection.declares(item) {
            let (path, as_enum) = (self.path(scope, item), scope.runtime("Enumeration"));
            return format!("<{path} as {as_enum}>::from_number({number}).unwrap()");
        }
        let mut known = self.variants.borrow_mut();
        let variants = known.entry(enumeration).or_insert_with(|| {
            iter::zip(
                distinct_values(enumeration).map(|value| value.number()),
                variant_names(enumeration, self.options),
            )
            .collect()
        });
        format!("{}::{}", self.path(scope, item), variants[&number])
    }
}

fn distinct_values(enumeration: EnumDescriptor<'_>) -> impl Iterator<Item = EnumValueDescriptor<'_>> {
    enumeration.values().filter(|value| !value.is_alias())
}

/// The variant of each of [`distinct_values`]. In `Shade`, `SHADE_DARK` is `Dark`, and `SHADE_50` is `Shade50`.
fn variant_names(enumeration: EnumDescriptor<'_>, options: Options) -> Vec<String> {
    let prefix = if options.enum_prefixes { String::new() } else { camel_case(&enumeration.name()) };
    let whole: HashSet<_> = distinct_values(enumeration).map(|value| camel_case(value.name())).collect();
    let wishes = distinct_values(enumeration).map(|value| {
        let name = camel_case(value.name());
        let short = name.strip_prefix(&prefix).filter(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()));
        // Of `SHADE_DARK` and `DARK`, the second has no other name to take.
        let is_taken = |short: &&str| whole.contains(*short) && !short.starts_with(&prefix);
        (value.name(), short.filter(|short| !is_taken(short)).unwrap_or(&name).to_owned())
    });
    Namespace::default().claim_each(wishes).iter().map(|name| escape(name)).collect()
}
