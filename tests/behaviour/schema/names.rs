//! The options that go from a field's attribute to its descriptor, and finding fields and values by name.

use tagwire::reflect::{DescribedEnum, DescriptorPool, Schema};
use tagwire::well_known::{Any, Duration, Timestamp};
use tagwire::{Enumeration, Message, Oneof, json, text};

#[derive(Message, Debug, PartialEq)]
#[message(package = "names", reserved("user_name"))]
struct Account {
    #[field(1, alias = "user_name", alias = "log-in")]
    login: String,
    #[field(2, any(Duration, Timestamp))]
    details: Vec<Any>,
    #[field(oneof(3))]
    contact: Option<Contact>,
}

#[derive(Oneof, Debug, PartialEq)]
enum Contact {
    #[field(3, alias = "e_mail")]
    Email(String),
}

#[derive(Message)]
#[message(package = "names")]
struct Secret {
    #[field(1, redact)]
    password: String,
    #[field(2)]
    hint: String,
}

#[test]
fn json_and_text_accept_an_alias() {
    let expected = Account { login: "a".into(), details: vec![], contact: Some(Contact::Email("b".into())) };
    for input in
        [r#"{"user_name":"a","eMail":"b"}"#, r#"{"userName":"a","e_mail":"b"}"#, r#"{"log-in":"a","email":"b"}"#]
    {
        assert_eq!(json::from_str::<Account>(input).unwrap(), expected, "{input}");
    }
    assert_eq!(text::from_str::<Account>("user_name: 'a' e_mail: 'b'").unwrap(), expected);
    assert_eq!(json::to_string(&expected).unwrap(), r#"{"login":"a","email":"b"}"#);
    assert!(json::from_str::<Account>(r#"{"login":"a","userName":"b"}"#).is_err());
}

#[test]
fn a_field_lists_its_aliases_and_the_types_of_its_anys() {
    let [login, details] = [1, 2].map(|number| Account::descriptor().field_by_number(number).unwrap());
    assert!(login.aliases().eq(["user_name", "log-in"]));
    assert!(details.any_types().eq([Duration::descriptor(), Timestamp::descriptor()]));
    assert_eq!((details.aliases().count(), login.any_types().count()), (0, 0));
}

#[test]
fn redact_is_exported_and_loaded_as_debug_redact() {
    let schema = Schema::of::<Secret>();
    let pool = DescriptorPool::new(schema.to_descriptor_set().unwrap()).unwrap();
    for secret in [Secret::descriptor(), pool.message("names.Secret").unwrap()] {
        assert!(secret.fields().map(|field| field.is_redacted()).eq([true, false]));
    }
    let files = schema.to_proto_files().unwrap();
    assert!(files[0].text.contains("string password = 1 [debug_redact = true];"), "{}", files[0].text);
}

macro_rules! wide {
    ($($number:literal $field:ident $variant:ident)*) => {
        #[derive(Message)]
        #[message(no_builder)]
        struct Wide { $(#[field($number)] $field: u32),* }

        #[derive(Enumeration, Clone, Copy)]
        enum Many { $($variant = $number),* }
    };
}

wide! {
    90 zulu Zulu 3 a_b_c Abc 17 yankee Yankee 4 ab_d Abd 55 x X 6 whiskey_sour WhiskeySour 7 victor Victor 8 b B
    31 uniform Uniform 10 tango_2 Tango2 11 tango_1 Tango1 12 sierra Sierra 2 romeo Romeo 14 quebec Quebec 1 abe Abe
}

#[test]
fn every_name_of_a_wide_type_is_found() {
    let (wide, many) = (Wide::descriptor(), Many::descriptor());
    for field in wide.fields() {
        assert_eq!(
            (wide.field_by_name(field.name()), wide.field_by_json_name(field.json_name())),
            (Some(field), Some(field))
        );
    }
    for value in many.values() {
        assert_eq!(
            (many.value_by_name(value.name()), many.value_by_number(value.number())),
            (Some(value), Some(value))
        );
    }
    for name in ["", "a", "tango_3", "zzzzzzzzzzzzzzzzzz"] {
        assert_eq!(
            (wide.field_by_name(name), wide.field_by_json_name(name), many.value_by_name(name)),
            (None, None, None)
        );
    }
    assert_eq!(many.value_by_number(5), None);
}
