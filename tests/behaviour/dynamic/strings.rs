//! Strings that are not UTF-8, in fields that do not ask for it. The bytes and the text are those of protoc 35.

use tagwire::reflect::DescriptorPool;
use tagwire::reflect::prelude::*;
use tagwire::{DecodeErrorKind, json, text};

use super::pool_of;
use crate::support::hex;

const BYTES: &str = "0a01ff 120161 1201fe 1a060a01621201fd 1a060a01fc120163";
const TEXT: &str =
    r#"one: "\377" many: "a" many: "\376" map { key: "b" value: "\375" } map { key: "\374" value: "c" }"#;

fn pool(header: &str) -> DescriptorPool {
    pool_of(&format!(
        "{header} message_type {{
            name: 'M'
            field {{ name: 'one' number: 1 type: TYPE_STRING }}
            field {{ name: 'many' number: 2 type: TYPE_STRING label: LABEL_REPEATED }}
            field {{ name: 'map' number: 3 type_name: 'MapEntry' label: LABEL_REPEATED }}
            nested_type {{
                name: 'MapEntry'
                options {{ map_entry: true }}
                field {{ name: 'key' number: 1 type: TYPE_STRING }}
                field {{ name: 'value' number: 2 type: TYPE_STRING }}
            }}
        }}"
    ))
}

#[test]
fn a_string_that_need_not_be_utf8_survives_binary_text_and_copying() {
    for header in ["", "syntax: 'editions' edition: EDITION_2023 options { features { utf8_validation: NONE } }"] {
        let pool = pool(header);
        let message = DynamicMessage::decode(pool.message("M").unwrap(), &hex(BYTES)).unwrap();
        assert_eq!(message.encode_to_vec(), hex(BYTES));
        assert_eq!(DynamicMessage::from_message(&message).unwrap(), message);
        assert_eq!(Vec::from_iter(text::to_string(&message).unwrap().split_whitespace()).join(" "), TEXT);
        assert_eq!(text::from_str_dynamic(message.descriptor(), TEXT).unwrap(), message);

        assert_eq!(message.get_field("one").unwrap(), Value::from(b"\xff"));
        assert_eq!(message.get_field("many").unwrap(), Value::List(&["a".into(), b"\xfe".into()]));
        let map = message.get_field("map").unwrap().as_map().unwrap();
        assert_eq!((map.get("b"), map.get(b"\xfc")), (Some(b"\xfd".into()), Some("c".into())));
    }
}

#[test]
fn json_and_fields_that_ask_for_utf8_refuse_it() {
    let (proto2, strict) = (pool(""), [pool("syntax: 'proto3'"), pool("syntax: 'editions' edition: EDITION_2023")]);
    let paths = ["M.one", "M.many[0]", r#"M.map["b"]"#, r#"M.map[b"\xfc"]"#];
    for (record, path) in ["0a01ff", "1201fe", "1a060a01621201fd", "1a060a01fc120163"].map(hex).iter().zip(paths) {
        let message = DynamicMessage::decode(proto2.message("M").unwrap(), record).unwrap();
        assert_eq!(json::to_string(&message).unwrap_err().path(), path);
        for descriptor in strict.iter().map(|pool| pool.message("M").unwrap()) {
            assert_eq!(DynamicMessage::decode(descriptor, record).unwrap_err().kind(), DecodeErrorKind::InvalidUtf8);
            assert!(DynamicMessage::new(descriptor).merge_from_dyn(&message).is_err());
        }
    }
}
