//! `generate FOLDER` imports FOLDER/schemas.binpb as FOLDER/owned.rs and FOLDER/borrowed.rs.
//!
//! A build script would do the same, but would compile tagwire a second time.

use std::env;
use std::error::Error;
use std::path::PathBuf;

use tagwire::schema::Importer;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: generate FOLDER")?);
    let importer = || Importer::new().descriptor_set_file(folder.join("schemas.binpb")).builders(false).registry(true);
    importer().write_to(folder.join("owned.rs"))?;
    importer().borrowed(true).write_to(folder.join("borrowed.rs"))?;
    Ok(())
}
