//! Messages: the traits that the derives implement, and everything that users call on them.

pub(crate) mod api;
pub(crate) mod buf;
pub(crate) mod builder;
pub(crate) mod codec;
pub(crate) mod debug;
pub(crate) mod decode;
pub(crate) mod described;
pub(crate) mod encode;
pub(crate) mod extension;
pub(crate) mod fields;
pub(crate) mod instance;
pub(crate) mod layout;
pub(crate) mod lazy;
pub(crate) mod oneof;
pub(crate) mod options;
pub(crate) mod outline;
pub(crate) mod owned;
pub(crate) mod placeholders;
pub(crate) mod required;
pub(crate) mod store;
#[cfg(feature = "std")]
pub(crate) mod stream;
pub(crate) mod unknown;
