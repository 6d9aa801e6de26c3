//! `From`, both ways, between `prost_types` and our two shapes of Google's types.

use super::types::{self, conversions};
use crate::well_known;

conversions!(prost_types => well_known);
conversions!(well_known => prost_types);
conversions!(prost_types => types);
conversions!(types => prost_types);

macro_rules! times {
    ($($from:ty => $to:ty),*) => {$(
        impl From<$from> for $to {
            fn from(time: $from) -> Self {
                Self { seconds: time.seconds, nanos: time.nanos }
            }
        }
    )*};
}

times! {
    prost_types::Timestamp => well_known::Timestamp, well_known::Timestamp => prost_types::Timestamp,
    prost_types::Duration => well_known::Duration, well_known::Duration => prost_types::Duration
}
