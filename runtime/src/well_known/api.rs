//! `google/protobuf/api.proto`: a service, described as data.

use alloc::{string::String, vec::Vec};

use super::{SourceContext, Syntax};
use crate::Open;

messages! {
    /// Describes a service.
    #[derive(Eq, Hash)]
    pub struct Api {
        /// The service's full name, with its package.
        #[field(1)] name: String => &'a str,
        /// Its methods, in any order.
        #[field(2)] methods: Vec<Method> => &'a [Method<'a>],
        /// The options set on it.
        #[field(3)] options: Vec<super::Option> => &'a [borrowed::Option<'a>],
        /// Its version as `major.minor`, or empty to take the major version from the package's name.
        #[field(4)] version: String => &'a str,
        /// Where it is declared.
        #[field(5)] source_context: Option<SourceContext> => Option<borrowed::SourceContext<'a>>,
        /// The services whose methods it takes in.
        #[field(6)] mixins: Vec<Mixin> => &'a [Mixin<'a>],
        /// The syntax of its file.
        #[field(7)] syntax: Open<Syntax> => Open<Syntax>,
        /// The edition of its file, when `syntax` is `Editions`.
        #[field(8)] edition: String => &'a str,
    }

    /// Describes one method of a service.
    #[derive(Eq, Hash)]
    pub struct Method {
        /// The method's name, without its service.
        #[field(1)] name: String => &'a str,
        /// The type URL of its request.
        #[field(2)] request_type_url: String => &'a str,
        /// Whether the client sends a stream of requests.
        #[field(3)] request_streaming: bool => bool,
        /// The type URL of its response.
        #[field(4)] response_type_url: String => &'a str,
        /// Whether the server sends a stream of responses.
        #[field(5)] response_streaming: bool => bool,
        /// The options set on it.
        #[field(6)] options: Vec<super::Option> => &'a [borrowed::Option<'a>],
        /// The syntax of its file.
        #[deprecated = "read the syntax of the `Api`"]
        #[field(7)] syntax: Open<Syntax> => Open<Syntax>,
        /// The edition of its file.
        #[deprecated = "read the edition of the `Api`"]
        #[field(8)] edition: String => &'a str,
    }

    /// Names a service whose methods another service offers as well.
    #[derive(Eq, Hash)]
    pub struct Mixin {
        /// The full name of the service taken in.
        #[field(1)] name: String => &'a str,
        /// A prefix for the HTTP paths of its methods, or empty for none.
        #[field(2)] root: String => &'a str,
    }

    borrowed:
    use crate::Open;
    use crate::well_known::{Syntax, borrowed};
}
