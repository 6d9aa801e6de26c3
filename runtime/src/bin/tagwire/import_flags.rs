//! The importer's options as flags. `tagwire import` and `protoc-gen-tagwire` share them.

use clap::Args;
use tagwire::schema::Importer;

const BY_PATH: &str =
    "By path (.pkg.Message covers what is in it, Message.field is an ending, . is all; each may be repeated)";

#[derive(Args)]
pub(crate) struct ImportFlags {
    /// Write arena structs, which borrow from the input and are read with decode_in
    #[arg(long, conflicts_with_all = ["inline_strings", "shared"])]
    borrowed: bool,
    /// Use CompactString for strings (needs tagwire's feature compact_str)
    #[arg(long, conflicts_with = "shared")]
    inline_strings: bool,
    /// Use SharedStr and Bytes, which decode_shared slices from the input
    #[arg(long)]
    shared: bool,
    /// Leave out builders, for a quicker build
    #[arg(long)]
    no_builders: bool,
    /// Give messages Serialize and Deserialize, as ProtoJSON (needs tagwire's feature serde)
    #[arg(long)]
    serde: bool,
    /// As --serde, but only while your crate's feature of this name is on
    #[arg(long, value_name = "FEATURE")]
    serde_feature: Option<String>,
    /// Write types in prost's shape, so that code written for prost compiles
    #[arg(long, conflicts_with_all = ["borrowed", "inline_strings", "shared"])]
    prost_compatible: bool,
    /// Write builders even with --prost-compatible
    #[arg(long, conflicts_with = "no_builders")]
    builders: bool,
    /// With a file for each package, compile each only while your crate's feature of its name is on
    #[arg(long)]
    package_features: bool,
    /// Add a function `registry` that lists every type and extension
    #[arg(long)]
    registry: bool,
    /// Take collections from alloc, for a no_std crate
    #[arg(long)]
    no_std: bool,
    /// Write a tonic client and server for each service (needs tagwire's feature tonic)
    #[arg(long, conflicts_with = "no_std")]
    services: bool,
    /// Leave out clients
    #[arg(long, requires = "services")]
    no_client: bool,
    /// Leave out servers
    #[arg(long, requires = "services")]
    no_server: bool,
    /// Leave out the clients' connect, which needs tonic's feature transport
    #[arg(long, requires = "services")]
    no_transport: bool,
    /// Give the methods of servers default bodies, which answer UNIMPLEMENTED
    #[arg(long, requires = "services")]
    default_stubs: bool,
    /// Have the methods of servers take self: Arc<Self>
    #[arg(long, requires = "services")]
    arc_self: bool,
    /// Keep an enum's name as a prefix of its variants
    #[arg(long)]
    retain_enum_prefix: bool,
    /// The path of a type that implements tagwire::grpc::Limits, for all services
    #[arg(long, value_name = "TYPE", requires = "services")]
    service_limits: Option<String>,
    /// Make the string fields at this full name bytes, which need not be UTF-8; may be repeated
    #[arg(long, value_name = "PATH")]
    string_as_bytes: Vec<String>,
    /// Take a package or a type from another module or crate
    #[arg(long, value_name = "PATH=RUST_PATH", value_parser = pair, help_heading = BY_PATH)]
    extern_path: Vec<(String, String)>,
    /// Put an attribute on messages, enums and oneofs
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    type_attribute: Vec<(String, String)>,
    /// Put an attribute on messages
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    message_attribute: Vec<(String, String)>,
    /// Put an attribute on enums and oneofs
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    enum_attribute: Vec<(String, String)>,
    /// Put an attribute on fields and enum values
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    field_attribute: Vec<(String, String)>,
    /// Put an attribute on whole services
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    service_attribute: Vec<(String, String)>,
    /// Put an attribute on client structs
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    client_attribute: Vec<(String, String)>,
    /// Put an attribute on server structs
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    server_attribute: Vec<(String, String)>,
    /// Put an attribute on client modules
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    client_mod_attribute: Vec<(String, String)>,
    /// Put an attribute on server modules
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    server_mod_attribute: Vec<(String, String)>,
    /// Put an attribute on server traits
    #[arg(long, value_name = "PATH=ATTRIBUTE", value_parser = pair, help_heading = BY_PATH)]
    trait_attribute: Vec<(String, String)>,
    /// Give fields your own type, an adapter, or both
    #[arg(long, value_name = "PATH=[TYPE][=ADAPTER]", value_parser = pair, help_heading = BY_PATH)]
    field_type: Vec<(String, String)>,
    /// Put message fields in a Box
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    boxed: Vec<String>,
    /// Keep message fields out of a Box, unless they are recursive
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    unboxed: Vec<String>,
    /// Decode message fields only when they are asked for
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    lazy: Vec<String>,
    /// Make bytes fields Bytes
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    bytes: Vec<String>,
    /// Make maps HashMap
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    hash_map: Vec<String>,
    /// Make maps BTreeMap
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    btree_map: Vec<String>,
    /// Leave Debug for you to write
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    skip_debug: Vec<String>,
    /// Give messages no member for unknown fields
    #[arg(long, value_name = "PATH", help_heading = BY_PATH)]
    drop_unknown: Vec<String>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (path, value) = text.split_once('=').ok_or("a path must be followed by `=` and a value")?;
    Ok((path.into(), value.into()))
}

impl ImportFlags {
    /// An importer with these options, and no input yet.
    pub(crate) fn importer(self) -> Importer {
        let mut importer = Importer::new()
            .borrowed(self.borrowed)
            .inline_strings(self.inline_strings)
            .shared(self.shared)
            .prost_compatible(self.prost_compatible)
            .package_features(self.package_features)
            .serde(self.serde)
            .registry(self.registry)
            .no_std(self.no_std)
            .services(self.services)
            .build_client(!self.no_client)
            .build_server(!self.no_server)
            .build_transport(!self.no_transport)
            .generate_default_stubs(self.default_stubs)
            .use_arc_self(self.arc_self)
            .bytes(self.bytes)
            .hash_map(self.hash_map)
            .btree_map(self.btree_map)
            .skip_debug(self.skip_debug)
            .drop_unknown(self.drop_unknown);
        if self.builders || self.no_builders {
            importer = importer.builders(self.builders);
        }
        if self.retain_enum_prefix {
            importer = importer.retain_enum_prefix();
        }
        importer = self.serde_feature.into_iter().fold(importer, Importer::serde_feature);
        importer = self.service_limits.into_iter().fold(importer, Importer::service_limits);
        importer = self.string_as_bytes.into_iter().fold(importer, Importer::string_as_bytes);
        importer = self.boxed.into_iter().fold(importer, Importer::boxed);
        importer = self.unboxed.into_iter().fold(importer, Importer::unboxed);
        importer = self.lazy.into_iter().fold(importer, Importer::lazy);
        for (path, value) in self.field_type {
            let (rust_type, adapter) = value.split_once('=').unwrap_or((&value, ""));
            importer = importer.field_type(path, rust_type, adapter);
        }
        type Method = fn(Importer, String, String) -> Importer;
        let pairs: [(_, Method); 11] = [
            (self.extern_path, Importer::extern_path),
            (self.type_attribute, Importer::type_attribute),
            (self.message_attribute, Importer::message_attribute),
            (self.enum_attribute, Importer::enum_attribute),
            (self.field_attribute, Importer::field_attribute),
            (self.service_attribute, Importer::service_attribute),
            (self.client_attribute, Importer::client_attribute),
            (self.server_attribute, Importer::server_attribute),
            (self.client_mod_attribute, Importer::client_mod_attribute),
            (self.server_mod_attribute, Importer::server_mod_attribute),
            (self.trait_attribute, Importer::trait_attribute),
        ];
        for (given, method) in pairs {
            importer = given.into_iter().fold(importer, |importer, (path, value)| method(importer, path, value));
        }
        importer
    }
}
