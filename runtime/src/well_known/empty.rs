//! `google/protobuf/empty.proto`: the message with no fields.

messages! {
    /// Stands in where a method takes nothing or returns nothing.
    #[derive(Eq, Hash)]
    pub struct Empty {}
}

/// Sees `()` as an `Empty`.
mod unit {
    use super::Empty;
    use crate::field::AsValue;
    use crate::field::adapter::{Adapted, Adapter};
    use crate::field::encoding::{As, NoOption};
    use core::convert::Infallible;

    /// The adapter of `()`.
    pub enum Nothing {}

    impl<P: NoOption> AsValue<As<P>> for () {
        type Codec = Adapted<Nothing, <Empty as AsValue>::Codec>;
    }

    impl Adapter<()> for Nothing {
        type Proto = Empty;
        type Error = Infallible;
        const ACCEPTS_ZERO: bool = true;

        fn empty() {}

        #[inline]
        fn to_proto((): &()) -> Empty {
            Empty::default()
        }

        #[inline]
        fn from_proto(_: Empty) -> Result<(), Infallible> {
            Ok(())
        }
    }
}
