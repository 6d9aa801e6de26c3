//! The Rust side of suites/rust_types.py.

#[path = "../../../fixtures/rust_types.rs"]
mod rows;

use rows::{Row, Visitor, each_row};
use std::error::Error;
use tagwire::schema::Schema;
use tagwire::{EncodeOptions, json, text};
use tagwire_interop::{Answer, Request, serve};

/// Answers a request about one row.
struct Answering<'a>(&'a Request<'a>, Answer);

impl Visitor for Answering<'_> {
    fn visit<R: Row>(&mut self) {
        if R::descriptor().full_name() == self.0.type_name {
            self.1 = answer::<R>(self.0);
        }
    }
}

fn answer<R: Row>(request: &Request) -> Answer {
    let sample = || R::samples(usize::from(request.inputs[0][0]) + 1).pop().ok_or("no sample");
    Ok(match request.operation {
        "binary" => EncodeOptions::new().deterministic(true).encode_to_vec(&sample()?),
        "json" => json::to_string(&sample()?)?.into(),
        "text" => text::to_string(&sample()?)?.into(),
        "debug" => format!("{:?}", R::decode(&request.inputs[0])?).into(),
        _ => {
            let [in_json, in_text] = [2, 3].map(|place| str::from_utf8(&request.inputs[place]));
            let (read, sample) =
                ([R::decode(&request.inputs[1])?, json::from_str(in_json?)?, text::from_str(in_text?)?], sample()?);
            read.iter()
                .filter(|one| **one != sample)
                .map(|one| format!("{one:?} for {sample:?}"))
                .collect::<String>()
                .into()
        }
    })
}

struct Exporting(Schema<'static>);

impl Visitor for Exporting {
    fn visit<R: Row>(&mut self) {
        self.0 = std::mem::take(&mut self.0).and::<R>();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    serve(|request| {
        if request.operation == "export" {
            let mut all = Exporting(Schema::new());
            each_row(&mut all);
            return Ok(all.0.to_proto_files()?.into_iter().flat_map(|file| file.text.into_bytes()).collect());
        }
        let mut answering = Answering(request, Err("no such row".into()));
        each_row(&mut answering);
        answering.1
    })
}
