//! How a field's bytes are spelt in JSON: as its Rust type says, or as a descriptor set records that.
//!
//! Where one adapter is inside another, the outermost that has a form decides.

use super::FieldDescriptor;
use super::constraint::Constraint;
use super::def::{FieldRulesDef, KindDef, Scalar};
use super::rules::ValueRules;
use crate::field::adapter::{JsonForm, Spelling};

impl Constraint {
    /// That of a value of type `kind` which has `form` in JSON, and whose other constraints are `rest`. `both` is
    /// [`Json`](Self::Json) of the form, and then those.
    pub(crate) const fn in_form(form: &JsonForm, kind: KindDef, rest: Self, both: &'static [Self]) -> Self {
        if matches!(form.0, Spelling::Base64) {
            return rest;
        }
        assert!(
            matches!(kind, KindDef::Scalar(Scalar::Bytes)),
            "an adapter can set `JSON` only if its `Proto` is bytes"
        );
        Self::All(both)
    }

    fn spelling(&self) -> Option<Spelling<'static>> {
        match *self {
            Self::Json(form) => Some(form.0),
            Self::All(all) => all.iter().find_map(Self::spelling),
            _ => None,
        }
    }
}

impl ValueRules {
    pub(super) fn record_spelling(&mut self, spelling: Spelling<'_>) {
        match (self.spelling(), spelling) {
            (Spelling::Base64, Spelling::Hex) => self.hex = true,
            (Spelling::Base64, Spelling::Custom(name, _)) => self.json_form = Some(name.into()),
            _ => {}
        }
    }

    fn spelling(&self) -> Spelling<'_> {
        match &self.json_form {
            Some(name) => Spelling::Custom(name, None),
            None if self.hex => Spelling::Hex,
            None => Spelling::Base64,
        }
    }
}

impl<'p> FieldDescriptor<'p> {
    /// How its values are spelt in JSON, if they are bytes.
    #[inline]
    #[cfg_attr(not(any(feature = "json", feature = "export")), allow(dead_code, reason = "only those ask"))]
    pub(crate) fn spelling(self) -> Spelling<'p> {
        match &self.def.rules {
            FieldRulesDef::Derived(Constraint::All([])) => Spelling::Base64,
            FieldRulesDef::Derived(constraint) => constraint.spelling().unwrap_or(Spelling::Base64),
            FieldRulesDef::Loaded(rules) => rules.value.spelling(),
        }
    }
}
