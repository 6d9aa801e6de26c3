//! Decodes and encodes the messages of the behaviour tests' vectors, for tests/fuzz/compare.

#[path = "../../../fixtures/vector_types.rs"]
#[allow(dead_code)]
mod vector_types;

use tagwire::DecodeOwned;
use tagwire_interop::{Answer, serve};
use vector_types::{Legacy, Maps, Optionals, Packed, Scalars, Ticket, Tree, Unpacked};

fn recode<M: DecodeOwned>(input: &[u8]) -> Answer {
    Ok(M::decode(input)?.encode_to_vec())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    serve(|request| {
        let recode = match request.type_name {
            "Legacy" => recode::<Legacy>,
            "Maps" => recode::<Maps>,
            "Optionals" => recode::<Optionals>,
            "Packed" => recode::<Packed>,
            "Scalars" => recode::<Scalars>,
            "Ticket" => recode::<Ticket>,
            "Tree" => recode::<Tree>,
            "Unpacked" => recode::<Unpacked>,
            other => return Err(format!("no Rust type is listed for {other}").into()),
        };
        recode(request.inputs.first().ok_or("no input")?)
    })
}
