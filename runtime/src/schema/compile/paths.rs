//! The field numbers of descriptor.proto, as the steps of a path in source info.

use crate::well_known::descriptor as d;

/// Every declaration has its name in field 1.
pub(super) const NAME: i32 = 1;
/// Every range has its bounds in these fields.
pub(super) const START: i32 = 1;
pub(super) const END: i32 = 2;

macro_rules! steps {
    ($($module:ident: $proto:ty { $($step:ident = $number:ident),+ })+) => {$(
        pub(super) mod $module {
            use super::d;
            $(pub(in crate::schema::compile) const $step: i32 = <$proto>::$number as i32;)+
        }
    )+};
}

steps! {
    file: d::FileDescriptorProto {
        PACKAGE = PACKAGE_FIELD_NUMBER, IMPORT = DEPENDENCY_FIELD_NUMBER, PUBLIC = PUBLIC_DEPENDENCY_FIELD_NUMBER,
        WEAK = WEAK_DEPENDENCY_FIELD_NUMBER, OPTION_IMPORT = OPTION_DEPENDENCY_FIELD_NUMBER,
        MESSAGE = MESSAGE_TYPE_FIELD_NUMBER, ENUM = ENUM_TYPE_FIELD_NUMBER, SERVICE = SERVICE_FIELD_NUMBER,
        EXTENSION = EXTENSION_FIELD_NUMBER, OPTIONS = OPTIONS_FIELD_NUMBER, SYNTAX = SYNTAX_FIELD_NUMBER
    }
    message: d::DescriptorProto {
        FIELD = FIELD_FIELD_NUMBER, MESSAGE = NESTED_TYPE_FIELD_NUMBER, ENUM = ENUM_TYPE_FIELD_NUMBER,
        RANGE = EXTENSION_RANGE_FIELD_NUMBER, EXTENSION = EXTENSION_FIELD_NUMBER, OPTIONS = OPTIONS_FIELD_NUMBER,
        ONEOF = ONEOF_DECL_FIELD_NUMBER, RESERVED_RANGE = RESERVED_RANGE_FIELD_NUMBER,
        RESERVED_NAME = RESERVED_NAME_FIELD_NUMBER
    }
    field: d::FieldDescriptorProto {
        EXTENDEE = EXTENDEE_FIELD_NUMBER, NUMBER = NUMBER_FIELD_NUMBER, LABEL = LABEL_FIELD_NUMBER,
        TYPE = TYPE_FIELD_NUMBER, TYPE_NAME = TYPE_NAME_FIELD_NUMBER, DEFAULT = DEFAULT_VALUE_FIELD_NUMBER,
        OPTIONS = OPTIONS_FIELD_NUMBER, JSON_NAME = JSON_NAME_FIELD_NUMBER
    }
    oneof: d::OneofDescriptorProto { OPTIONS = OPTIONS_FIELD_NUMBER }
    range: d::descriptor_proto::ExtensionRange { OPTIONS = OPTIONS_FIELD_NUMBER }
    enumeration: d::EnumDescriptorProto {
        VALUE = VALUE_FIELD_NUMBER, OPTIONS = OPTIONS_FIELD_NUMBER, RESERVED_RANGE = RESERVED_RANGE_FIELD_NUMBER,
        RESERVED_NAME = RESERVED_NAME_FIELD_NUMBER
    }
    value: d::EnumValueDescriptorProto { NUMBER = NUMBER_FIELD_NUMBER, OPTIONS = OPTIONS_FIELD_NUMBER }
    service: d::ServiceDescriptorProto { METHOD = METHOD_FIELD_NUMBER, OPTIONS = OPTIONS_FIELD_NUMBER }
    method: d::MethodDescriptorProto {
        INPUT = INPUT_TYPE_FIELD_NUMBER, OUTPUT = OUTPUT_TYPE_FIELD_NUMBER, OPTIONS = OPTIONS_FIELD_NUMBER,
        CLIENT_STREAMING = CLIENT_STREAMING_FIELD_NUMBER, SERVER_STREAMING = SERVER_STREAMING_FIELD_NUMBER
    }
}
