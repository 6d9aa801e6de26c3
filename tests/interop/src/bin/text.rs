//! The Rust side of the suite for the text format and field masks.

use std::error::Error;

use tagwire::Message;
use tagwire::text::{self, FromText, PrintOptions};
use tagwire::well_known::FieldMask;
use tagwire_interop::{Answer, Request, serve, with_type};

fn answer<M: for<'de> FromText<'de>>(request: &Request) -> Answer {
    let short = PrintOptions::new().single_line(true).short_lists(true);
    Ok(match (request.operation, &request.inputs[..]) {
        ("parse", [input]) => text::from_slice::<M>(input)?.encode_to_vec(),
        ("print", [bytes]) => text::to_string(&M::decode(bytes)?)?.into(),
        ("print_short", [bytes]) => text::to_string_with(&M::decode(bytes)?, &short)?.into(),
        ("union", [left, right]) => FieldMask::decode(left)?.union(&FieldMask::decode(right)?).encode_to_vec(),
        ("intersection", [left, right]) => {
            FieldMask::decode(left)?.intersection(&FieldMask::decode(right)?).encode_to_vec()
        }
        ("update", [source, target]) => {
            let (source, mut target) = (M::decode(source)?, M::decode(target)?);
            FieldMask::difference(&target, &source)?.replace(&source, &mut target)?;
            target.encode_to_vec()
        }
        ("merge", [source, target, mask]) => {
            let mut target = M::decode(target)?;
            FieldMask::decode(mask)?.merge(&M::decode(source)?, &mut target)?;
            target.encode_to_vec()
        }
        (operation, inputs) => return Err(format!("no operation {operation} takes {} inputs", inputs.len()).into()),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    serve(|request| with_type!(request.type_name, answer(request)))
}
