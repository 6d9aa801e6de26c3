//! The Rust side of the suites for the binary format: decodes what Python sends, and encodes or prints it.

use std::error::Error;
use std::fmt::Debug;

use tagwire::well_known::borrowed;
use tagwire::{Arena, DecodeOwned, Enumeration, Message, Open};
use tagwire_interop::{Answer, Request, serve, with_type};

/// `EnvVar` with its two numbers swapped, to show that the suites would notice.
#[derive(Message, Debug)]
struct SwappedFields {
    #[field(2)]
    name: String,
    #[field(1)]
    value: String,
}

/// `AttachedDisk` with two of its enum's numbers swapped, likewise.
#[derive(Message, Debug)]
struct SwappedValues {
    #[field(3)]
    source_disk: String,
    #[field(4)]
    mode: Open<SwappedMode>,
}

#[derive(Enumeration, Clone, Copy, Debug)]
enum SwappedMode {
    Unspecified = 0,
    ReadWrite = 2,
    ReadOnly = 1,
}

fn encode(message: &impl Message) -> Answer {
    let bytes = message.encode_to_vec();
    match message.encoded_len() {
        len if len == bytes.len() => Ok(bytes),
        len => Err(format!("encoded_len gave {len} for {} bytes", bytes.len()).into()),
    }
}

fn answer<M: Message + DecodeOwned + Debug>(request: &Request) -> Answer {
    match (request.operation, &request.inputs[..]) {
        ("recode", [bytes]) => encode(&M::decode(bytes)?),
        ("debug", [bytes]) => Ok(format!("{:?}", M::decode(bytes)?).into_bytes()),
        ("merge_from", [first, second]) => {
            let mut message = M::decode(first)?;
            message.merge_from(&M::decode(second)?);
            encode(&message)
        }
        ("recode_stream", [bytes]) => {
            let (mut stream, mut out) = (bytes.as_slice(), Vec::new());
            while let Some(message) = M::read_delimited_from(&mut stream)? {
                message.write_delimited_to(&mut out)?;
            }
            Ok(out)
        }
        (operation, inputs) => Err(format!("no operation {operation} takes {} inputs", inputs.len()).into()),
    }
}

fn recode_borrowed(type_name: &str, bytes: &[u8]) -> Answer {
    let arena = Arena::new();
    macro_rules! recode {
        ($($message:ident)*) => {
            match type_name {
                $(concat!("google.protobuf.", stringify!($message)) => {
                    encode(&borrowed::$message::decode_in(bytes, &arena)?)
                })*
                other => Err(format!("no borrowed type is listed for {other}").into()),
            }
        };
    }
    recode! {
        Any Api BoolValue BytesValue DoubleValue Duration Empty Enum EnumValue Field FieldMask FloatValue Int32Value
        Int64Value ListValue Method Mixin Option SourceContext StringValue Struct Timestamp Type UInt32Value
        UInt64Value Value
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    serve(|request| match (request.operation, request.type_name, &request.inputs[..]) {
        ("recode_borrowed", name, [bytes]) => recode_borrowed(name, bytes),
        (_, "SwappedFields", _) => answer::<SwappedFields>(request),
        (_, "SwappedValues", _) => answer::<SwappedValues>(request),
        (_, name, _) => with_type!(name, answer(request)),
    })
}
