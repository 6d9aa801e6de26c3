fn main() -> Result<(), tagwire::schema::ImportError> {
    tagwire::schema::Importer::new().include("../proto").file("money/money.proto").build("proto.rs")
}
