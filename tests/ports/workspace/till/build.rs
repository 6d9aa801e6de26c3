fn main() -> Result<(), tagwire::schema::ImportError> {
    tagwire::schema::Importer::new()
        .extern_path(".money.v1", "::money::money::v1")
        .extern_path(".shop.v1", "::shop::shop::v1")
        .include("../proto")
        .file("till/till.proto")
        .build("proto.rs")
}
