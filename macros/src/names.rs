//! The rules that turn Rust names into protobuf names and accessor names. The importer follows the same ones.

use heck::{ToShoutySnakeCase, ToSnakeCase};
use std::collections::HashSet;
use std::sync::LazyLock;

/// A generated method that would have one of these names takes a trailing `_`, so that it hides no other.
const TAKEN: &str = "build builder clear clear_extension clear_field clear_oneof clone clone_from cmp decode \
    decode_in decode_in_place decode_shared default default_instance deref deref_mut descriptor drop empty encode \
    encode_delimited encode_to_chunks encode_to_vec encoded_len eq fmt from has_extension has_field hash into \
    is_initialized merge merge_from merge_from_dyn merge_from_in merge_in merge_unknown_fields ne new partial_cmp \
    read_delimited_from read_from set_extension set_field set_unknown_fields to_builder to_owned to_string try_build \
    try_encode_to_vec unknown_bytes write_delimited_to write_to self Self super crate _";

/// The name of a field in protobuf and in its accessors: its Rust name without `r#` or one trailing `_`.
pub(crate) fn stem(rust_name: &str) -> &str {
    let name = rust_name.strip_prefix("r#").unwrap_or(rust_name);
    name.strip_suffix('_').filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// The stem of a oneof's variant, or of an extension's struct.
pub(crate) fn variant_stem(rust_name: &str) -> String {
    stem(rust_name).to_snake_case()
}

/// The patterns of a field's methods, for [`method`].
pub(crate) mod pattern {
    pub(crate) const GET: &str = "{}";
    pub(crate) const HAS: &str = "has_{}";
    pub(crate) const GET_MUT: &str = "{}_mut";
    pub(crate) const CASE: &str = "{}_case";
    pub(crate) const ADD_MUT: &str = "add_{}_mut";
    pub(crate) const SET: &str = "set_{}";
    pub(crate) const CLEAR: &str = "clear_{}";
    pub(crate) const MERGE: &str = "merge_{}";
    pub(crate) const ADD: &str = "add_{}";
    pub(crate) const ADD_ALL: &str = "add_all_{}";
    pub(crate) const INSERT_AT: &str = "insert_{}_at";
    pub(crate) const SET_AT: &str = "set_{}_at";
    pub(crate) const REMOVE_AT: &str = "remove_{}_at";
    pub(crate) const PUT: &str = "put_{}";
    pub(crate) const PUT_ALL: &str = "put_all_{}";
    pub(crate) const REMOVE: &str = "remove_{}";
}

/// The name of a generated method. In `pattern`, `{}` stands for the stem.
pub(crate) fn method(pattern: &str, stem: &str) -> String {
    static SET: LazyLock<HashSet<&str>> = LazyLock::new(|| TAKEN.split_whitespace().collect());
    let name = with_no_first_digit(pattern.replace("{}", stem));
    if SET.contains(&*name) { name + "_" } else { name }
}

/// The name of the constant that holds a field's number.
pub(crate) fn number_constant(stem: &str) -> String {
    with_no_first_digit(stem.to_uppercase() + "_FIELD_NUMBER")
}

/// Puts `_` before a first digit, which the stem of a variant such as `_720p` has.
pub(crate) fn with_no_first_digit(name: String) -> String {
    if name.starts_with(char::is_numeric) { ["_", &name].concat() } else { name }
}

/// A field's name in JSON, as protoc makes it.
pub(crate) fn json_name(name: &str) -> String {
    let mut parts = name.split('_');
    let mut json = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let mut letters = part.chars();
        json.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    json
}

/// The name of an enum's value. `enum_name` is the last part of the enum's name in protobuf.
pub(crate) fn value_name(enum_name: &str, variant: &str) -> String {
    match stem(variant) {
        "Unspecified" => enum_name.to_shouty_snake_case() + "_UNSPECIFIED",
        variant => variant.to_shouty_snake_case(),
    }
}

/// The gRPC name of a service's method.
pub(crate) fn rpc_name(rust_name: &str) -> String {
    heck::ToUpperCamelCase::to_upper_camel_case(stem(rust_name))
}

/// What tonic's generator puts before `_client` and `_server`: `IAMPolicy` gives `i_a_m_policy`.
pub(crate) fn service_module(trait_name: &str) -> String {
    let letters = trait_name.char_indices().flat_map(|(place, letter)| {
        (place > 0 && letter.is_uppercase()).then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
    });
    letters.collect()
}

/// Whether a service's trait of this name would hide something that tonic's server uses.
pub(crate) fn is_taken_by_tonic(trait_name: &str) -> bool {
    const USED: &str = "Arc B Body Box BoxFuture BoxStream Clone CompressionEncoding Context Default \
        EnabledCompressionEncodings InterceptedService Into Option Poll Self StdError T";
    USED.split(' ').any(|used| used == trait_name)
}

/// The struct that tonic's server declares for the method of this gRPC name. It would hide a trait of the same name.
pub(crate) fn method_struct(method_name: &str) -> String {
    [method_name, "Svc"].concat()
}

/// Whether tonic's client has a method of this name before it gets those of the service.
pub(crate) fn is_client_method(name: &str) -> bool {
    const OWN: &str = "accept_compressed clone connect into max_decoding_message_size max_encoding_message_size new \
        send_compressed with_interceptor with_origin";
    OWN.split(' ').any(|own| own == name)
}
