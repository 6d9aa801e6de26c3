//! What JSON and text format must both do: other names for fields, redaction, listed `Any` types, and refusing to print
//! what could not be read.

use std::collections::BTreeMap;

use tagwire::json::ErrorKind;
use tagwire::reflect::DynamicMessage;
use tagwire::well_known::{Any, NullValue, Struct, Value};
use tagwire::{Message, Open, json, text};
use tagwire_messages::google::cloud::tpu::v2alpha1::ListQueuedResourcesResponse as Page;
use tagwire_messages::google::rpc::{ErrorInfo, Status};

use super::refusal;

#[derive(Message, Debug, Default, PartialEq)]
#[message(package = "t", reserved("old_pin"))]
struct Account {
    #[field(1, alias = "user_name")]
    login: String,
    #[field(2)]
    id: Option<uuid::Uuid>,
    #[field(3)]
    need: Vec<Need>,
    #[field(4, any(Need))]
    packed: BTreeMap<u32, Any>,
    #[field(5)]
    other: Option<Any>,
    #[field(6)]
    nothing: Open<NullValue>,
}

#[derive(Message, Debug, Default, PartialEq)]
#[message(package = "t")]
struct Need {
    #[field(1, required)]
    id: Option<u32>,
}

#[test]
fn an_alias_is_read_and_never_printed() {
    let expected = Account { login: "a".into(), ..Account::default() };
    for input in [r#"{"user_name":"a"}"#, r#"{"userName":"a"}"#] {
        assert_eq!(json::from_str::<Account>(input).unwrap(), expected);
    }
    assert_eq!(text::from_str::<Account>("user_name: 'a'").unwrap(), expected);
    assert_eq!(json::to_string(&expected).unwrap(), r#"{"login":"a"}"#);
    assert_eq!(refusal::<Account>(r#"{"login":"a","userName":"b"}"#).kind(), ErrorKind::Duplicate);
    assert_eq!(text::from_str::<Account>("login: 'a' user_name: 'b'").unwrap_err().kind(), ErrorKind::Duplicate);
}

#[test]
fn a_reserved_name_is_skipped() {
    assert_eq!(json::from_str::<Account>(r#"{"oldPin":[{"a":1}],"old_pin":2}"#).unwrap(), Account::default());
    assert_eq!(text::from_str::<Account>("old_pin: 2").unwrap(), Account::default());
    assert_eq!(refusal::<Account>(r#"{"oldPin":[1,]}"#).kind(), ErrorKind::Syntax);
    assert_eq!(refusal::<Account>(r#"{"oldpin":1}"#).kind(), ErrorKind::UnknownField);
}

#[test]
fn a_uuid_with_hyphens_is_told_of_its_adapter() {
    let error = json::from_str::<Account>(r#"{"id":"67e55044-10b1-426f-9247-bb680e5fe0c8"}"#).unwrap_err();
    assert!(error.path() == "Account.id" && error.reason().contains("UuidString"), "{error}");
    assert!(!json::from_str::<Account>(r#"{"id":"AQID"}"#).unwrap_err().reason().contains("UuidString"));
}

#[test]
fn no_error_quotes_a_redacted_value() {
    #[derive(Message)]
    struct Vault {
        #[field(1, redact)]
        pin: u32,
        #[field(2, redact)]
        keys: BTreeMap<String, Need>,
        #[field(3, redact)]
        any: Option<Any>,
    }
    let unknown = Any { type_url: "x/hunter2".into(), ..Any::default() };
    let incomplete = Vault { keys: [("hunter2".into(), Need::default())].into(), ..Vault::empty() };
    let errors = [
        refusal::<Vault>(r#"{"pin":"hunter2"}"#),
        refusal::<Vault>(r#"{"keys":{"hunter2":{"id":-1}}}"#),
        refusal::<Vault>(r#"{"keys":{"hunter2":{"id":1},"hunter2":{"id":1}}}"#),
        refusal::<Vault>(r#"{"keys":{"a":{"hunter2":1}}}"#),
        text::from_str::<Vault>("pin: hunter2").err().unwrap(),
        text::from_str::<Vault>("keys { key: 'hunter2' value {} }").err().unwrap(),
        text::merge_str(&mut Vault::empty(), "keys { key: 'hunter2' value {} }").unwrap_err(),
        json::to_string(&Vault { any: Some(unknown), ..Vault::empty() }).unwrap_err(),
        json::to_string(&incomplete).unwrap_err(),
        text::to_string(&incomplete).unwrap_err(),
    ];
    for error in errors {
        assert!(!format!("{error} {error:?}").contains("hunter2") && error.path().starts_with("Vault."), "{error}");
    }
    let text = "Vault.pin: the redacted value is not valid at line 1, column 8";
    assert_eq!(refusal::<Vault>(r#"{"pin":-1234}"#).to_string(), text);
}

#[test]
fn an_unset_required_field_is_printed_only_on_request() {
    let account = Account { need: vec![Need { id: Some(1) }, Need::default()], ..Account::default() };
    let dynamic = DynamicMessage::from_message(&account).unwrap();
    for printed in
        [json::to_string(&account), text::to_string(&account), json::to_string(&dynamic), text::to_string(&dynamic)]
    {
        let error = printed.unwrap_err();
        assert_eq!((error.kind(), error.path()), (ErrorKind::MissingField, "Account.need[1].id"));
    }
    let (in_json, in_text) = (json::PrintOptions::new().partial(true), text::PrintOptions::new().partial(true));
    assert_eq!(json::to_string_with(&account, &in_json).unwrap(), r#"{"need":[{"id":1},{}]}"#);
    assert_eq!(text::to_string_with(&account, &in_text.single_line(true)).unwrap(), "need { id: 1 } need { }");

    let packed =
        Account { packed: [(1, Any { type_url: "x/t.Need".into(), ..Any::default() })].into(), ..Account::default() };
    assert_eq!(json::to_string(&packed).unwrap_err().kind(), ErrorKind::MissingField);
    assert_eq!(json::to_string_with(&packed, &in_json).unwrap(), r#"{"packed":{"1":{"@type":"x/t.Need"}}}"#);
}

#[test]
fn a_field_knows_the_types_that_it_lists_and_no_other_field_does() {
    let need = r#"{"@type":"x/t.Need","id":7}"#;
    for any in [need.into(), format!(r#"{{"@type":"x/google.protobuf.Any","value":{need}}}"#)] {
        let input = format!(r#"{{"packed":{{"1":{any}}}}}"#);
        let account: Account = json::from_str(&input).unwrap();
        assert_eq!(json::to_string(&account).unwrap(), input);
        let printed = text::to_string(&account).unwrap();
        assert!(printed.contains("[x/t.Need] {"), "{printed}");
        assert_eq!(text::from_str::<Account>(&printed).unwrap(), account);
    }
    assert_eq!(refusal::<Account>(&format!(r#"{{"other":{need}}}"#)).kind(), ErrorKind::UnknownType);
}

#[test]
fn a_page_with_googles_error_details_needs_no_registry() {
    let status = r#"{"code":8,"details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":"QUOTA"},{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"2s"}]}"#;
    let input = format!(r#"{{"queuedResources":[{{"state":{{"failedData":{{"error":{status}}}}}}}]}}"#);
    let page: Page = json::from_str(&input).unwrap();
    assert_eq!(serde_json::from_str::<Page>(&input).unwrap(), page);
    assert_eq!(serde_json::to_string(&page).unwrap(), input);
    assert_eq!(text::from_str::<Page>(&text::to_string(&page).unwrap()).unwrap(), page);
    assert_eq!(json::from_str::<Status>(status).unwrap().details[0].unpack::<ErrorInfo>().unwrap().reason, "QUOTA");
}

#[test]
fn a_whole_number_in_a_struct_is_an_integer() {
    let input = r#"{"a":[3,-3,0,-0.0,0.5,9007199254740992,1e+300]}"#;
    let object: Struct = json::from_str(input).unwrap();
    assert_eq!(json::to_string(&object).unwrap(), input);
    assert_eq!(serde_json::to_value(Value::from(3.0)).unwrap().as_u64(), Some(3));
}

#[test]
fn only_the_zero_of_null_value_is_printed_as_null() {
    let account = Account { nothing: Open::from_number(2), ..Account::default() };
    assert_eq!(json::from_str::<Account>(&json::to_string(&account).unwrap()).unwrap(), account);
}

#[test]
fn a_field_is_not_printed_under_a_key_that_another_would_take() {
    #[derive(Message, Default)]
    #[message(legacy_json_conflicts)]
    struct Old {
        #[field(1, json_name = "key")]
        first: u32,
        #[field(2, json_name = "key")]
        second: u32,
    }
    assert_eq!(json::to_string(&Old { first: 1, second: 0 }).unwrap(), r#"{"key":1}"#);
    let old = Old { first: 0, second: 2 };
    for printed in [json::to_string(&old), json::to_string(&DynamicMessage::from_message(&old).unwrap())] {
        assert_eq!(printed.unwrap_err().to_string(), r#"Old.second: its key "key" would be read as the field `first`"#);
    }
    assert_eq!(json::to_string_with(&old, &json::PrintOptions::new().proto_names(true)).unwrap(), r#"{"second":2}"#);
}

#[test]
fn a_large_output_is_whole() {
    let account = Account { login: "é\n".repeat(400_000), ..Account::default() };
    let printed = json::to_string(&account).unwrap();
    assert_eq!(printed, format!(r#"{{"login":"{}"}}"#, r"é\n".repeat(400_000)));
    assert_eq!(printed.capacity(), printed.len());
}
