//! TPU capacity that is set aside for a project.

use alloc::string::String;

use tagwire::{Message, Open, UnknownFields};

/// TPU capacity that is set aside for a project.
#[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[message(package = "google.cloud.tpu.v2alpha1", file = "google/cloud/tpu/v2alpha1/cloud_tpu.proto", options = crate::options::OPTIONS)]
#[cfg_attr(feature = "serde", message(serde))]
pub struct Reservation {
    /// The resource name: `projects/*/locations/*/reservations/*`.
    #[field(1)]
    pub name: String,
    /// What is reserved, and on what terms.
    #[field(oneof(2))]
    pub kind: Option<reservation::Kind>,
    /// Where the reservation is in its life.
    #[field(3)]
    pub state: Open<reservation::State>,
    /// Fields that this version of the type does not declare.
    #[field(unknown)]
    pub unknown: UnknownFields,
}

/// The types nested in [`Reservation`].
pub mod reservation {
    use alloc::string::String;

    use tagwire::{Enumeration, Message, Oneof, Open, UnknownFields};

    use crate::google::r#type::Interval;

    /// The kinds of reservation.
    #[derive(Oneof, Clone, Debug, PartialEq, Eq, Hash)]
    #[oneof(parent = super::Reservation, field = kind)]
    #[non_exhaustive]
    pub enum Kind {
        /// A fixed amount over a range of time.
        #[field(2)]
        Standard(Standard),
    }

    /// The stages in a reservation's life.
    #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "Reservation.State")]
    #[non_exhaustive]
    pub enum State {
        /// Not stated.
        #[default]
        Unspecified = 0,
        /// Granted, and not yet being set up.
        Approved = 3,
        /// Its capacity is being set up.
        Provisioning = 4,
        /// Its capacity can be used.
        Active = 5,
        /// Its capacity is being taken back.
        Deprovisioning = 6,
        /// Its time is over.
        Expired = 7,
        /// It could not be set up.
        Failed = 8,
    }

    /// A fixed amount of one type of TPU, reserved over a range of time.
    #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
    #[message(package = "google.cloud.tpu.v2alpha1", name = "Reservation.Standard")]
    #[cfg_attr(feature = "serde", message(serde))]
    pub struct Standard {
        /// How much is reserved, in `capacity_units`.
        #[field(1)]
        pub size: i32,
        /// What `size` and `usage` count.
        #[field(2)]
        pub capacity_units: Open<standard::CapacityUnits>,
        /// The type of TPU.
        #[field(3)]
        pub resource_type: String,
        /// When the reservation holds.
        #[field(4)]
        pub interval: Option<Interval>,
        /// How much of it is taken now.
        #[field(5)]
        pub usage: Option<standard::Usage>,
        /// Fields that this version of the type does not declare.
        #[field(unknown)]
        pub unknown: UnknownFields,
    }

    /// The types nested in [`Standard`].
    pub mod standard {
        use tagwire::{Enumeration, Message, UnknownFields};

        /// The units of TPU capacity.
        #[derive(Enumeration, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[enumeration(package = "google.cloud.tpu.v2alpha1", name = "Reservation.Standard.CapacityUnits")]
        #[non_exhaustive]
        pub enum CapacityUnits {
            /// Not stated.
            #[default]
            Unspecified = 0,
            /// Cores, of which a chip may have several.
            Cores = 1,
            /// Whole chips.
            Chips = 2,
        }

        /// How much of a reservation is taken.
        #[derive(Message, Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[message(package = "google.cloud.tpu.v2alpha1", name = "Reservation.Standard.Usage")]
        #[cfg_attr(feature = "serde", message(serde))]
        pub struct Usage {
            /// The amount in use, in the reservation's units.
            #[field(1)]
            pub total: i64,
            /// Fields that this version of the type does not declare.
            #[field(unknown)]
            pub unknown: UnknownFields,
        }
    }
}
