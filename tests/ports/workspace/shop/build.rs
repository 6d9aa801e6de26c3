fn main() -> Result<(), tagwire::schema::ImportError> {
    tagwire::schema::Importer::new()
        .extern_path(".money.v1", "::money::money::v1")
        .include("../proto")
        .file("shop/order.proto")
        .build("proto.rs")
}
