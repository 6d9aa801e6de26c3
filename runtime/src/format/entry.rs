//! The functions that JSON and text format both have, written once.

use crate::Arena;
use crate::reflect::MessageDescriptor;

/// The message that one call parses into.
#[derive(Clone, Copy)]
pub(crate) struct Target<'de, 'p> {
    pub(crate) descriptor: MessageDescriptor<'p>,
    /// Where a borrowed message keeps what it cannot borrow from the input.
    pub(crate) arena: Option<&'de Arena>,
    /// Whether the message may hold something already.
    pub(crate) merging: bool,
}

impl<'p> Target<'_, 'p> {
    /// An empty message that has no arena.
    #[inline]
    pub(crate) fn new(descriptor: MessageDescriptor<'p>) -> Self {
        Self { descriptor, arena: None, merging: false }
    }
}

/// Declares the public functions of the module `$format`, and its trait `$bound`.
///
/// The module has `ParseOptions`, `PrintOptions`, `print::print(message, options)` and
/// `parse(input, options, target, read)`, which lets `read` read the outermost message from a source. `$sample` is
/// for the examples: it is how the format prints a message whose field `name` holds `tea`.
macro_rules! entry_points {
    ($format:ident, $bound:ident, $sample:literal) => {
        /// A derived message that can be parsed from input that lives for `'de`. It is the bound for generic code.
        pub trait $bound<'de>: $crate::Decode<'de> + $crate::reflect::ReflectMut<'de> {}

        impl<'de, M: $crate::Decode<'de> + $crate::reflect::ReflectMut<'de>> $bound<'de> for M {}

        /// Prints any message with the default [`PrintOptions`].
        ///
        #[doc = $crate::format::example!($format, $sample, "let item = Item { name: \"tea\".into() };\n\
            assert_eq!(to_string(&item)?, input);")]
        ///
        /// # Errors
        ///
        /// If the output could not be read back, as [the module](self#errors) lists. The error has the field's path.
        #[inline]
        pub fn to_string(message: &dyn $crate::reflect::Reflect) -> Result<alloc::string::String, Error> {
            to_string_with(message, &PrintOptions::new())
        }

        /// [`to_string`] with options.
        #[inline]
        pub fn to_string_with(
            message: &dyn $crate::reflect::Reflect,
            options: &PrintOptions<'_>,
        ) -> Result<alloc::string::String, Error> {
            print::print(message, options)
        }

        /// Parses a derived message. A `&str` or `Cow<str>` field borrows a string that has no escapes from `input`.
        ///
        #[doc = $crate::format::example!($format, $sample, "let item: Item = from_str(input)?;\n\
            assert_eq!(item.name, \"tea\");")]
        ///
        /// # Errors
        ///
        /// If `input` is malformed, does not fit the message or is past a limit, as [the module](self#errors) lists.
        /// Also if a borrowed field needs an arena, which [`from_str_in`] takes.
        #[inline]
        pub fn from_str<'de, M: $bound<'de>>(input: &'de str) -> Result<M, Error> {
            from_str_with(input, &ParseOptions::new())
        }

        /// [`from_str`] with options.
        #[inline]
        pub fn from_str_with<'de, M: $bound<'de>>(input: &'de str, options: &ParseOptions<'_>) -> Result<M, Error> {
            parse_new(input, None, options)
        }

        /// [`from_str`] for bytes, such as those of a file. It also fails if they are not UTF-8.
        #[inline]
        pub fn from_slice<'de, M: $bound<'de>>(input: &'de [u8]) -> Result<M, Error> {
            from_slice_with(input, &ParseOptions::new())
        }

        /// [`from_slice`] with options.
        #[inline]
        pub fn from_slice_with<'de, M: $bound<'de>>(input: &'de [u8], options: &ParseOptions<'_>) -> Result<M, Error> {
            from_str_with($crate::format::utf8(input, M::descriptor())?, options)
        }

        /// [`from_str`] for a borrowed message, which keeps in `arena` what it cannot borrow from `input`.
        ///
        #[doc = $crate::format::example!($format, $sample, "#[derive(Message)]\n\
            struct ItemRef<'a> { #[field(1)] name: &'a str }\n\n\
            let arena = tagwire::Arena::new();\n\
            let item: ItemRef<'_> = from_str_in(input, &arena)?;\n\
            assert_eq!(item.name, \"tea\");")]
        #[inline]
        pub fn from_str_in<'de, M: $bound<'de>>(input: &'de str, arena: &'de $crate::Arena) -> Result<M, Error> {
            from_str_in_with(input, arena, &ParseOptions::new())
        }

        /// [`from_str_in`] with options.
        #[inline]
        pub fn from_str_in_with<'de, M: $bound<'de>>(
            input: &'de str,
            arena: &'de $crate::Arena,
            options: &ParseOptions<'_>,
        ) -> Result<M, Error> {
            parse_new(input, Some(arena), options)
        }

        /// [`from_str`] for a message whose type is known only at run time.
        ///
        #[doc = $crate::format::example!($format, $sample, "let item = from_str_dynamic(Item::descriptor(), input)?;\n\
            assert_eq!(item.encode_to_vec(), b\"\\x0a\\x03tea\");")]
        #[inline]
        pub fn from_str_dynamic<'p>(
            descriptor: $crate::reflect::MessageDescriptor<'p>,
            input: &str,
        ) -> Result<$crate::reflect::DynamicMessage<'p>, Error> {
            from_str_dynamic_with(descriptor, input, &ParseOptions::new())
        }

        /// [`from_str_dynamic`] with options.
        pub fn from_str_dynamic_with<'p>(
            descriptor: $crate::reflect::MessageDescriptor<'p>,
            input: &str,
            options: &ParseOptions<'_>,
        ) -> Result<$crate::reflect::DynamicMessage<'p>, Error> {
            let mut message = $crate::reflect::DynamicMessage::new(descriptor);
            parse(input, options, $crate::format::Target::new(descriptor), |source| source.message(&mut message))?;
            Ok(message)
        }

        /// Parses `input` into `message`: scalars are replaced, messages merged and lists appended to. A borrowed
        /// message is passed [`in_arena`](crate::reflect::ReflectMutExt::in_arena).
        ///
        #[doc = $crate::format::example!($format, $sample, "let mut item = Item { name: \"milk\".into() };\n\
            merge_str(&mut item, input)?;\n\
            assert_eq!(item.name, \"tea\");")]
        ///
        /// # Errors
        ///
        /// As [`from_str`]. The message then holds some of the input.
        #[inline]
        pub fn merge_str<'de>(
            message: &mut dyn $crate::reflect::ReflectMut<'de>,
            input: &'de str,
        ) -> Result<(), Error> {
            merge_str_with(message, input, &ParseOptions::new())
        }

        /// [`merge_str`] with options.
        pub fn merge_str_with<'de>(
            message: &mut dyn $crate::reflect::ReflectMut<'de>,
            input: &'de str,
            options: &ParseOptions<'_>,
        ) -> Result<(), Error> {
            let (descriptor, arena) = (message.detached_descriptor(), message.paired_arena());
            let target = $crate::format::Target { descriptor, arena, merging: true };
            parse(input, options, target, |source| {
                source.message(message)?;
                message.check_whole()
            })
        }

        #[inline]
        fn parse_new<'de, M: $bound<'de>>(
            input: &'de str,
            arena: Option<&'de $crate::Arena>,
            options: &ParseOptions<'_>,
        ) -> Result<M, Error> {
            $crate::raw::place::filled_in_place(M::empty, input, |message, input| {
                let target = $crate::format::Target { arena, ..$crate::format::Target::new(M::descriptor()) };
                parse(input, options, target, |source| $crate::reflect::typed::fill_empty(message, source))
            })
        }
    };
}

/// A doc example in which `input` is `$sample`, the form of an `Item` named `tea` in `$format`.
macro_rules! example {
    ($format:ident, $sample:literal, $body:literal) => {
        concat!(
            "```\n# use tagwire::{Message, ",
            stringify!($format),
            "::*};\n#[derive(Message)]\nstruct Item { #[field(1)] name: String }\n\nlet input = ",
            stringify!($sample),
            ";\n",
            $body,
            "\n# Ok::<(), Error>(())\n```"
        )
    };
}

pub(crate) use {entry_points, example};
