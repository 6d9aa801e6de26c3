//! `google/protobuf/empty.proto`: the message with no fields.

messages! {
    /// Stands in where a method takes nothing or returns nothing.
    #[derive(Eq, Hash)]
    pub struct Empty {}
}
