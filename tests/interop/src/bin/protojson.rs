//! The Rust side of the JSON suite: prints the bytes that Python sends, and parses its JSON.

use std::error::Error;
use std::sync::LazyLock;

use tagwire::DecodeOwned;
use tagwire::json::{self, FromJson, ParseOptions, PrintOptions};
use tagwire::reflect::Registry;
use tagwire_interop::{Answer, Request, serve, with_type};
use tagwire_messages::google::rpc::Status;

static REGISTRY: LazyLock<Registry<'static>> = LazyLock::new(|| Registry::new().with_message::<Status>());

fn answer<M: DecodeOwned + for<'de> FromJson<'de>>(request: &Request) -> Answer {
    let options = ParseOptions::new().registry(&REGISTRY);
    match (request.operation, &request.inputs[..]) {
        ("print", [bytes, chosen]) => {
            let chosen = str::from_utf8(chosen)?;
            let options = PrintOptions::new()
                .registry(&REGISTRY)
                .print_defaults(chosen.contains("print_defaults"))
                .proto_names(chosen.contains("proto_names"))
                .enums_as_numbers(chosen.contains("enums_as_numbers"));
            Ok(json::to_string_with(&M::decode(bytes)?, &options)?.into_bytes())
        }
        ("parse", [text]) => Ok(json::from_slice_with::<M>(text, &options)?.encode_to_vec()),
        ("parse_dynamic", [text]) => {
            Ok(json::from_str_dynamic_with(M::descriptor(), str::from_utf8(text)?, &options)?.encode_to_vec())
        }
        ("deserialize", [text]) => {
            Ok(options.deserialize::<M, _>(&mut serde_json::Deserializer::from_slice(text))?.encode_to_vec())
        }
        (operation, inputs) => Err(format!("no operation {operation} takes {} inputs", inputs.len()).into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    serve(|request| with_type!(request.type_name, answer(request)))
}
