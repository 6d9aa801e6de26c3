//! The standard library's addresses and paths, as strings.

use crate::field::AsValue;
use crate::field::adapter::{Adapted, Adapter};
use crate::field::buffer::Buffers;
use crate::field::encoding::{As, NoOption};
use alloc::string::{String, ToString};
use core::net::{AddrParseError, IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

/// The adapter of every type here.
pub enum Text {}

/// Why a string is not an address, or an address has no string.
pub enum AddressError {
    /// The string does not parse.
    Syntax(AddrParseError),
    /// The text of an IPv6 socket address leaves out its flow label.
    HasFlowLabel,
}

impl core::fmt::Display for AddressError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Syntax(error) => error.fmt(f),
            Self::HasFlowLabel => f.write_str("the text of a socket address cannot hold its `flowinfo`"),
        }
    }
}

macro_rules! addresses {
    ($($type:ty = $empty:expr $(, unless |$value:pat_param| $has_flow_label:expr)?;)*) => {$(
        impl<P: NoOption> AsValue<As<P>> for $type {
            type Codec = Adapted<Text, Buffers>;
        }

        impl Adapter<$type> for Text {
            type Proto = String;
            type Error = AddressError;
            const HAS_ZERO: bool = false;

            fn empty() -> $type {
                $empty
            }

            fn to_proto(address: &$type) -> String {
                address.to_string()
            }

            fn try_to_proto(address: &$type) -> Result<String, AddressError> {
                $(let $value = address;
                if $has_flow_label {
                    return Err(AddressError::HasFlowLabel);
                })?
                Ok(address.to_string())
            }

            fn from_proto(text: String) -> Result<$type, AddressError> {
                text.parse().map_err(AddressError::Syntax)
            }

            fn duplicate(address: &$type) -> $type {
                *address
            }
        }
    )*};
}

addresses! {
    IpAddr = Ipv4Addr::UNSPECIFIED.into();
    Ipv4Addr = Ipv4Addr::UNSPECIFIED;
    Ipv6Addr = Ipv6Addr::UNSPECIFIED;
    SocketAddr = (Ipv4Addr::UNSPECIFIED, 0).into(), unless |any| matches!(any, SocketAddr::V6(v6) if v6.flowinfo() != 0);
    SocketAddrV4 = SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 0);
    SocketAddrV6 = SocketAddrV6::new(Ipv6Addr::UNSPECIFIED, 0, 0, 0), unless |v6| v6.flowinfo() != 0;
}

#[cfg(feature = "std")]
mod paths {
    use super::*;
    use alloc::{borrow::Cow, boxed::Box, rc::Rc, sync::Arc};
    use std::ffi::{OsStr, OsString};
    use std::path::{Path, PathBuf};

    macro_rules! paths {
        ($($type:ty: $owned:ty),*) => {$(
            #[allow(clippy::extra_unused_lifetimes)]
            impl<'a, P: NoOption> AsValue<As<P>> for $type {
                type Codec = Adapted<Text, Buffers>;
            }

            #[allow(clippy::extra_unused_lifetimes, clippy::useless_conversion)]
            impl<'a> Adapter<$type> for Text {
                type Proto = String;
                type Error = &'static str;
                const ACCEPTS_ZERO: bool = true;

                fn empty() -> $type {
                    <$owned>::new().into()
                }

                fn to_proto(path: &$type) -> String {
                    path.to_string_lossy().into_owned()
                }

                fn try_to_proto(path: &$type) -> Result<String, &'static str> {
                    path.to_str().map(String::from).ok_or("it is not UTF-8, which a protobuf string must be")
                }

                fn from_proto(text: String) -> Result<$type, &'static str> {
                    Ok(<$owned>::from(text).into())
                }

                fn duplicate(path: &$type) -> $type {
                    path.clone()
                }
            }
        )*};
    }

    paths!(PathBuf: PathBuf, Box<Path>: PathBuf, Arc<Path>: PathBuf, Rc<Path>: PathBuf, Cow<'a, Path>: PathBuf);
    paths!(OsString: OsString, Box<OsStr>: OsString, Cow<'a, OsStr>: OsString);
}
