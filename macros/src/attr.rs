//! Parses the options inside attributes. Which of them make sense together is for `valid` to say.

use crate::errors::Errors;
use proc_macro2::{Span, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitInt, LitStr, Path, Token, Type, WherePredicate, parenthesized};

/// A number as it was written.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) value: i64,
    pub(crate) span: Span,
}

impl Parse for Number {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let negative = input.parse::<Option<Token![-]>>()?.is_some();
        let literal: LitInt = input.parse()?;
        let value: i64 = literal.base10_parse()?;
        Ok(Self { value: if negative { -value } else { value }, span: literal.span() })
    }
}

/// `5`, `5..=9`, `5..10` or `5..`.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) start: Number,
    /// Inclusive. `None` runs to the largest number.
    pub(crate) end: Option<i64>,
}

impl Range {
    pub(crate) fn contains(&self, number: i64) -> bool {
        self.start.value <= number && self.end.is_none_or(|end| number <= end)
    }
}

impl Parse for Range {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let start: Number = input.parse()?;
        let end = if input.parse::<Option<Token![..=]>>()?.is_some() {
            Some(input.parse::<Number>()?.value)
        } else if input.parse::<Option<Token![..]>>()?.is_none() {
            Some(start.value)
        } else if input.is_empty() || input.peek(Token![,]) {
            None
        } else {
            Some(input.parse::<Number>()?.value - 1)
        };
        Ok(Self { start, end })
    }
}

/// The options of `#[message]`, `#[oneof]`, `#[enumeration]`, `#[extension]`, `#[service]` and `#[rpc]`.
#[derive(Default)]
pub(crate) struct TypeOptions {
    pub(crate) package: Option<LitStr>,
    pub(crate) name: Option<LitStr>,
    pub(crate) file: Option<LitStr>,
    /// The table that `options` names.
    pub(crate) table: Option<Path>,
    pub(crate) prefix: Option<LitStr>,
    pub(crate) krate: Option<Path>,
    pub(crate) reserved: Vec<Range>,
    pub(crate) reserved_names: Vec<LitStr>,
    pub(crate) extensions: Vec<Range>,
    pub(crate) builder: Option<Ident>,
    /// `parent` or `extends`.
    pub(crate) parent: Option<Path>,
    pub(crate) field: Option<Ident>,
    pub(crate) limits: Option<Type>,
    pub(crate) validate: Option<Path>,
    pub(crate) bound: Vec<WherePredicate>,
    pub(crate) keys: Keys,
}

/// The options of `#[field]`.
#[derive(Default)]
pub(crate) struct FieldOptions {
    pub(crate) number: Option<Number>,
    pub(crate) oneof: Vec<Number>,
    pub(crate) with: Option<Type>,
    pub(crate) key: Option<Ident>,
    pub(crate) key_with: Option<Type>,
    /// The value that `skip` gives.
    pub(crate) skip: Option<Expr>,
    pub(crate) default: Option<Expr>,
    pub(crate) name: Option<LitStr>,
    pub(crate) json_name: Option<LitStr>,
    pub(crate) accessor: Option<Ident>,
    pub(crate) aliases: Vec<LitStr>,
    pub(crate) any: Vec<Type>,
    pub(crate) keys: Keys,
}

/// The options of `#[value]`.
#[derive(Default)]
pub(crate) struct ValueOptions {
    pub(crate) name: Option<LitStr>,
    pub(crate) aliases: Vec<LitStr>,
}

/// The names of all the options that were given, flags among them.
#[derive(Default)]
pub(crate) struct Keys(pub(crate) Vec<Ident>);

impl Keys {
    pub(crate) fn get(&self, name: &str) -> Option<&Ident> {
        self.0.iter().find(|key| *key == name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

const FIELD: &str = "sint fixed group with key key_with unpacked required default name json_name alias \
    redact any accessor optional repeated map oneof skip unknown";

/// The options that each attribute takes.
fn known(attribute: &str) -> &'static str {
    match attribute {
        "message" => {
            "package name file options reserved extensions message_set deny_unknown legacy_json_conflicts builder \
             no_builder no_accessors debug validate bound serde transparent crate"
        }
        "oneof" => "parent field legacy_json_conflicts builder no_builder no_accessors debug bound crate",
        "enumeration" => "package name file options closed prefix reserved no_conversions crate",
        "extension" => "extends package name file options crate",
        "value" => "name alias",
        "service" => "package name file options limits no_client no_server no_transport default_stubs arc_self crate",
        "rpc" => "name",
        _ => FIELD,
    }
}

/// The long spelling of every attribute.
pub(crate) const LONG: &str = "tagwire";

/// Calls `option` for each option of each `#[name(..)]` and `#[tagwire(..)]`, with the input after its key; or with no
/// key, for a number. After an error it goes on with the next option.
fn each_option(
    attributes: &[Attribute],
    name: &str,
    errors: &mut Errors,
    mut option: impl FnMut(Option<&str>, ParseStream) -> syn::Result<()>,
) -> Keys {
    let mut keys = Keys::default();
    let mut one = |input: ParseStream| {
        if name == "field" && (input.peek(LitInt) || input.peek(Token![-])) {
            return option(None, input);
        }
        let key =
            Ident::parse_any(input).map_err(|error| syn::Error::new(error.span(), "expected the name of an option"))?;
        let text = key.to_string();
        if !known(name).split(' ').any(|known| known == text) {
            let list = known(name).replace(' ', "`, `");
            return Err(syn::Error::new(key.span(), format!("unknown option `{key}`; `#[{name}]` takes `{list}`")));
        }
        if keys.has(&text) && !matches!(&*text, "alias" | "reserved" | "extensions") {
            return Err(syn::Error::new(key.span(), format!("`{key}` is given twice; remove one")));
        }
        keys.0.push(key);
        option(Some(&text), input)
    };
    for attribute in
        attributes.iter().filter(|attribute| attribute.path().is_ident(name) || attribute.path().is_ident(LONG))
    {
        let parsed = attribute.parse_args_with(|input: ParseStream| {
            while !input.is_empty() {
                let ended = |()| {
                    if input.is_empty() || input.peek(Token![,]) { Ok(()) } else { Err(input.error("expected `,`")) }
                };
                if let Err(error) = one(input).and_then(ended) {
                    errors.push(error);
                }
                while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                    input.parse::<TokenTree>()?;
                }
            }
            Ok(())
        });
        if let Err(error) = parsed {
            errors.push(error);
        }
    }
    keys
}

fn value<T: Parse>(input: ParseStream) -> syn::Result<Option<T>> {
    input.parse::<Token![=]>()?;
    input.parse().map(Some)
}

fn list(input: ParseStream, mut item: impl FnMut(ParseStream) -> syn::Result<()>) -> syn::Result<()> {
    let items;
    parenthesized!(items in input);
    while !items.is_empty() {
        item(&items)?;
        if !items.is_empty() {
            items.parse::<Token![,]>()?;
        }
    }
    Ok(())
}

impl TypeOptions {
    pub(crate) fn parse(attributes: &[Attribute], name: &str, errors: &mut Errors) -> Self {
        let mut this = Self::default();
        let keys = each_option(attributes, name, errors, |key, input| {
            match key.unwrap_or_default() {
                "package" => this.package = value(input)?,
                "name" => this.name = value(input)?,
                "prefix" if input.peek(Token![=]) => this.prefix = value(input)?,
                "file" => this.file = value(input)?,
                "options" => this.table = value(input)?,
                "builder" => this.builder = value(input)?,
                "parent" | "extends" => this.parent = value(input)?,
                "limits" => this.limits = value(input)?,
                "field" => this.field = value(input)?,
                "validate" => this.validate = value(input)?,
                "bound" => {
                    if let Some(text) = value::<LitStr>(input)? {
                        this.bound.extend(text.parse_with(Punctuated::<WherePredicate, Token![,]>::parse_terminated)?);
                    }
                }
                "crate" if input.peek2(LitStr) => {
                    this.krate = value::<LitStr>(input)?.map(|path| path.parse()).transpose()?
                }
                "crate" => this.krate = value(input)?,
                "extensions" => list(input, |item| item.parse().map(|range| this.extensions.push(range)))?,
                "reserved" => list(input, |item| match item.peek(LitStr) {
                    true => item.parse().map(|name| this.reserved_names.push(name)),
                    false => item.parse().map(|range| this.reserved.push(range)),
                })?,
                _ => {}
            }
            Ok(())
        });
        Self { keys, ..this }
    }
}

impl FieldOptions {
    pub(crate) fn parse(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        let keys = each_option(attributes, "field", errors, |key, input| {
            match key {
                None if this.number.is_some() => return Err(input.error("a field has one number; remove this one")),
                None => this.number = Some(input.parse()?),
                Some("oneof") => list(input, |item| item.parse().map(|number| this.oneof.push(number)))?,
                Some("with") => this.with = value(input)?,
                Some("key") => this.key = value(input)?,
                Some("key_with") => this.key_with = value(input)?,
                Some("default") if input.peek(Token![=]) => this.default = value(input)?,
                Some("skip") if input.peek(Token![=]) => this.skip = value(input)?,
                Some("name") => this.name = value(input)?,
                Some("json_name") => this.json_name = value(input)?,
                Some("alias") => this.aliases.extend(value(input)?),
                Some("any") => list(input, |item| item.parse().map(|ty| this.any.push(ty)))?,
                Some("accessor") => this.accessor = value(input)?,
                Some(_) => {}
            }
            Ok(())
        });
        Self { keys, ..this }
    }
}

impl ValueOptions {
    pub(crate) fn parse(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        each_option(attributes, "value", errors, |key, input| {
            match key {
                Some("name") => this.name = value(input)?,
                _ => this.aliases.extend(value(input)?),
            }
            Ok(())
        });
        this
    }
}

/// What an item's other attributes say of it.
pub(crate) struct About {
    /// The lines of its doc comment, without the space that follows `///`.
    pub(crate) docs: String,
    pub(crate) deprecated: Option<Attribute>,
}

impl About {
    pub(crate) fn parse(attributes: &[Attribute]) -> Self {
        let named = |name| attributes.iter().filter(move |attribute| attribute.path().is_ident(name));
        let texts = named("doc").filter_map(|attribute| {
            let value = &attribute.meta.require_name_value().ok()?.value;
            syn::parse2::<LitStr>(quote::quote!(#value)).ok().map(|text| text.value())
        });
        let texts: Vec<_> = texts.collect();
        let lines: Vec<_> =
            texts.iter().flat_map(|text| text.split('\n')).map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        Self { docs: lines.join("\n"), deprecated: named("deprecated").next().cloned() }
    }

    /// The first paragraph on one line, so that a copy of it can hold no doctest.
    pub(crate) fn summary(&self) -> String {
        let lines = self.docs.lines().map(str::trim).skip_while(|line| line.is_empty());
        let prose = lines.take_while(|line| !line.is_empty() && !line.contains("```") && !line.contains("~~~"));
        prose.collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::About;

    #[test]
    fn a_summary_holds_no_example_that_would_run_again() {
        for (docs, summary) in [
            ("One\nline.\n\n```\nrun();\n```", "One line."),
            ("Text.\n```\nrun();\n```", "Text."),
            ("Text.\n~~~\nrun();\n~~~", "Text."),
            ("Text.\n\n    run();", "Text."),
            ("\n    run();", "run();"),
            ("```\nrun();\n```", ""),
        ] {
            assert_eq!(About { docs: docs.into(), deprecated: None }.summary(), summary);
        }
    }
}
