//! Generated code must compile wherever a user puts it, without a warning.
//!
//! This crate has no `std`, denies the strict lints, and knows tagwire only as `proto`, so a path to `::tagwire` or
//! `::std` in generated code fails the build. Its modules each spoil the scope in another way.
//! `cargo check -p tagwire-consumer --no-default-features` also fails if anything links `std`.

#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, rust_2018_idioms, rustdoc::all)]
#![deny(single_use_lifetimes, trivial_casts, trivial_numeric_casts, unreachable_pub, unused_lifetimes)]
#![deny(unused_qualifications, unused_results, clippy::pedantic)]

extern crate alloc;

/// Declares a message with every kind of field, and a test of it. It names everything by a full path that nothing
/// can shadow; `$tagwire` is the path to tagwire.
macro_rules! sample {
    ($($tagwire:ident)::+) => {
        /// An open enum.
        #[derive(::proto::Enumeration, ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #[enumeration(crate = $($tagwire)::+)]
        pub enum Level {
            /// Zero.
            Unspecified = 0,
            /// One.
            #[value(alias = "TOP")]
            High = 1,
        }

        /// A oneof.
        #[derive(::proto::Oneof, ::core::fmt::Debug)]
        #[oneof(crate = $($tagwire)::+, parent = Sample, field = pick)]
        pub enum Pick {
            /// A scalar.
            #[field(7, sint)]
            Number(::core::primitive::i32),
            /// A message.
            #[field(8)]
            Command(Command),
        }

        /// An enum as a message.
        #[derive(::proto::Message, ::core::fmt::Debug)]
        #[message(crate = $($tagwire)::+)]
        pub enum Command {
            /// No payload.
            #[field(1)]
            Stop,
            /// A newtype.
            #[field(2)]
            Go(Id),
        }

        /// A newtype.
        #[derive(::proto::Message, ::core::fmt::Debug)]
        #[message(crate = $($tagwire)::+, transparent)]
        pub struct Id(pub ::core::primitive::u64);

        /// A generic message that borrows.
        #[derive(::proto::Message, ::core::fmt::Debug)]
        #[message(crate = $($tagwire)::+)]
        pub struct Named<'a, T> {
            /// Borrowed text.
            #[field(1)]
            pub name: &'a ::core::primitive::str,
            /// Anything.
            #[field(2)]
            pub item: ::core::option::Option<T>,
        }

        /// A message.
        #[derive(::proto::Message, ::core::fmt::Debug)]
        #[message(crate = $($tagwire)::+, package = "consumer", reserved(20..=29, "old"))]
        pub struct Sample {
            /// Bare.
            #[field(1)]
            pub text: ::alloc::string::String,
            /// With a default.
            #[field(2, default = 5)]
            pub count: ::core::option::Option<::core::primitive::u32>,
            /// Required.
            #[field(3, required)]
            pub level: ::proto::Open<Level>,
            /// Recursive.
            #[field(4)]
            pub next: ::core::option::Option<::alloc::boxed::Box<Sample>>,
            /// A list.
            #[field(5)]
            pub ids: ::alloc::vec::Vec<Id>,
            /// A map.
            #[field(6, key = fixed)]
            pub names: ::alloc::collections::BTreeMap<::core::primitive::u32, ::alloc::string::String>,
            /// A oneof.
            #[field(oneof(7, 8))]
            pub pick: ::core::option::Option<Pick>,
            /// Skipped.
            #[field(skip)]
            pub seen: ::core::primitive::bool,
            /// Unknown fields.
            #[field(unknown)]
            pub unknown: ::proto::UnknownFields,
        }

        #[test]
        fn the_sample_round_trips() {
            let sample = Sample::builder().set_text("a").set_count(0).set_level(Level::High).add_ids(Id(2));
            let sample = sample.put_names(1, "b").set_command(Command::Stop).build();
            crate::assert_round_trip(&sample, b"\x0a\x01a\x10\0\x18\x01\x2a\x01\x02\x32\x08\x0d\x01\0\0\0\x12\x01b\x42\x02\x0a\0");
        }
    };
}

pub mod lints;
pub mod scopes;

/// Clashes with the handler in `std`, should any dependency bring that in.
#[cfg(not(any(feature = "std", test)))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[cfg(test)]
fn assert_round_trip<M: proto::Message + proto::DecodeOwned>(message: &M, bytes: &[u8]) {
    assert_eq!(message.encode_to_vec(), bytes);
    assert_eq!(M::decode(bytes).unwrap().encode_to_vec(), bytes);
}
