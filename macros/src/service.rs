//! `#[service]`: reads a trait as a gRPC service, and has tonic's generator write its client and its server.
//!
//! Those go in modules of their own, where the user's paths mean nothing. So each type that they need gets a private
//! alias beside the trait, and they name it through `super`.

use crate::attr::{About, TypeOptions};
use crate::errors::Errors;
use crate::{guess, names, valid};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, FnArg, ItemMod, ItemTrait, ReturnType, TraitItem, TraitItemFn, Type, parse_quote};

const NAME_TAKEN: &str =
    "tonic's code cannot have a trait of this name; rename it, and set `name` to keep its gRPC name";
/// `#[client_attribute(#[..])]` and its kin, which hold attributes for one part of the output.
const PLACED: [&str; 5] =
    ["client_attribute", "server_attribute", "client_mod_attribute", "server_mod_attribute", "trait_attribute"];
const EXAMPLE: &str = "`async fn get(request: Request) -> Response;`";

struct Service {
    rust_name: String,
    package: String,
    name: String,
    about: About,
    comment: Vec<String>,
    methods: Vec<Method>,
    /// The calls that give its header a file and options.
    source: TokenStream,
}

struct Method {
    rust_name: String,
    name: String,
    about: About,
    comment: Vec<String>,
    codec: String,
    request: Payload,
    response: Payload,
}

/// What one side of a call sends.
struct Payload {
    ty: Type,
    alias: Ident,
    is_stream: bool,
    is_prost: bool,
}

pub(crate) fn expand(arguments: TokenStream, item: &ItemTrait, errors: &mut Errors) -> Option<TokenStream> {
    let options = TypeOptions::parse(&[parse_quote!(#[service(#arguments)])], "service", errors);
    let mut service = Service::new(item, &options, errors)?;
    let krate = options.krate.as_ref().map_or_else(|| quote!(::tagwire), |path| quote!(#path));
    let limits = options.limits.as_ref().map_or_else(|| quote!(#krate::grpc::DefaultLimits), |ty| quote!(#ty));
    let [codec, handle, descriptor] = ["Codec", "Descriptor", "descriptor"].map(|what| hidden(&item.ident, what));
    let payloads = service.methods.iter().flat_map(|method| [&method.request, &method.response]);
    let aliases = payloads.map(|Payload { ty, alias, .. }| quote!(type #alias = #ty;)).chain([
        quote!(type #codec<__Sent, __Received> = #krate::grpc::Codec<__Sent, __Received, #limits>;),
        quote!(type #handle = #krate::reflect::ServiceDescriptor<'static>;),
    ]);
    let mut aliases: Vec<_> = aliases.collect();
    let def = service.def(&krate);
    let [client_attributes, server_attributes, client_mod, server_mod, trait_attributes] =
        PLACED.map(|name| placed(item, name, errors));

    let mut generator = tonic_build::CodeGenBuilder::new();
    generator
        .build_transport(!options.keys.has("no_transport"))
        .use_arc_self(options.keys.has("arc_self"))
        .generate_default_stubs(options.keys.has("default_stubs"));
    let server = (!options.keys.has("no_server")).then(|| {
        aliases.extend(service.choose_codecs(&item.ident, true, &krate, &limits));
        generator.attributes(for_tonic(&server_attributes, &trait_attributes));
        (generator.generate_server(&service, ""), &server_mod)
    });
    let client = (!options.keys.has("no_client")).then(|| {
        aliases.extend(service.choose_codecs(&item.ident, false, &krate, &limits));
        let mut attributes = for_tonic(&client_attributes, &[]);
        if service.about.deprecated.is_some() {
            attributes.push_struct(".", "#[deprecated]");
        }
        generator.attributes(attributes);
        (generator.generate_client(&service, ""), &client_mod)
    });

    let (vis, ident) = (&item.vis, &item.ident);
    let server_module = format_ident!("{}_server", names::service_module(&service.rust_name));
    let conditions = server_mod.iter().chain(&trait_attributes).filter(|attribute| attribute.path().is_ident("cfg"));
    let as_declared = server
        .is_some()
        .then(|| quote!(#(#conditions)* #[allow(unused_imports)] #vis use self::#server_module::#ident;));
    let modules = [client, server].into_iter().flatten().map(|(tokens, own)| {
        let mut module: ItemMod = parse_quote!(#tokens);
        module.vis = vis.clone();
        module.attrs.push(
            parse_quote!(#[allow(deprecated, non_camel_case_types, non_snake_case, unreachable_pub, unused_imports)]),
        );
        let is_placed = |attribute: &Attribute| PLACED.iter().any(|name| attribute.path().is_ident(name));
        module.attrs.extend(item.attrs.iter().filter(|it| !is_about(it) && !is_placed(it)).chain(own).cloned());
        module.content.iter_mut().for_each(|(_, items)| {
            items.push(parse_quote! {
                /// The service's name and methods, to export or to serve by reflection.
                pub fn descriptor() -> super::#handle { super::#descriptor() }
            });
        });
        module
    });
    Some(quote! {
        #(#[allow(dead_code, deprecated, non_camel_case_types)] #aliases)*
        #[allow(dead_code, non_snake_case)]
        fn #descriptor() -> #handle {
            use #krate::__private as __p;
            static DEF: __p::ServiceDef = #def;
            #handle::from_def(&DEF)
        }
        #(#modules)*
        #as_declared
    })
}

/// The attributes inside each `#[name(..)]` of the trait.
fn placed(item: &ItemTrait, name: &str, errors: &mut Errors) -> Vec<Attribute> {
    let holders = item.attrs.iter().filter(|attribute| attribute.path().is_ident(name));
    let parsed = holders.map(|holder| holder.parse_args_with(Attribute::parse_outer));
    parsed.filter_map(|attributes| attributes.map_err(|error| errors.push(error)).ok()).flatten().collect()
}

fn for_tonic(on_struct: &[Attribute], on_trait: &[Attribute]) -> tonic_build::Attributes {
    let mut attributes = tonic_build::Attributes::default();
    on_struct.iter().for_each(|attribute| attributes.push_struct(".", quote!(#attribute).to_string()));
    on_trait.iter().for_each(|attribute| attributes.push_trait(".", quote!(#attribute).to_string()));
    attributes
}

/// The name of a private item beside the trait.
fn hidden(service: &Ident, what: &str) -> Ident {
    format_ident!("__{}_{}", service, what, span = proc_macro2::Span::call_site())
}

/// Whether [`About`] reads the attribute.
fn is_about(attribute: &Attribute) -> bool {
    attribute.path().is_ident("doc") || attribute.path().is_ident("deprecated")
}

fn comment(about: &About) -> Vec<String> {
    about.docs.lines().map(|line| format!(" {line}")).collect()
}

/// The option `name`, or else `implied`, if protobuf allows it.
fn proto_name(options: &TypeOptions, implied: &str, place: &Ident, errors: &mut Errors) -> Option<String> {
    let name = options.name.clone().unwrap_or_else(|| syn::LitStr::new(implied, place.span()));
    let before = errors.count();
    valid::identifier(&name, false, errors);
    (errors.count() == before).then(|| name.value())
}

impl Service {
    /// The service with those of its methods that are sound.
    fn new(item: &ItemTrait, options: &TypeOptions, errors: &mut Errors) -> Option<Self> {
        let (ident, rust_name) = (&item.ident, item.ident.to_string());
        if !item.generics.params.is_empty() || item.generics.where_clause.is_some() || !item.supertraits.is_empty() {
            errors.on(ident, "a service has no generic parameters and no supertraits");
        }
        if names::is_taken_by_tonic(&rust_name) || rust_name.starts_with("r#") {
            errors.on(ident, NAME_TAKEN);
            return None;
        }
        if let (Some(key), true) = (options.keys.get("no_client"), options.keys.has("no_server")) {
            errors.on(key, "`no_client` and `no_server` leave nothing to generate; remove one");
        }
        if let Some(package) = options.package.as_ref().filter(|package| !package.value().is_empty()) {
            valid::identifier(package, true, errors);
        }
        let mut methods: Vec<Method> = Vec::new();
        for (index, member) in item.items.iter().enumerate() {
            let TraitItem::Fn(function) = member else {
                errors.on(member, format_args!("a service has only methods, such as {EXAMPLE}"));
                continue;
            };
            let Some(method) = Method::new(function, ident, index, errors) else { continue };
            if methods.iter().any(|other| other.name == method.name) {
                let advice = "give one another with `#[rpc(name = \"..\")]`";
                errors.on(
                    &function.sig.ident,
                    format_args!("two methods have the gRPC name `{}`; {advice}", method.name),
                );
            } else {
                methods.push(method);
            }
        }
        if !options.keys.has("no_server")
            && methods.iter().any(|method| names::method_struct(&method.name) == rust_name)
        {
            errors.on(ident, NAME_TAKEN);
        }
        let about = About::parse(&item.attrs);
        let package = options.package.as_ref().map(syn::LitStr::value).unwrap_or_default();
        let name = proto_name(options, &rust_name, ident, errors)?;
        Some(Self {
            rust_name,
            package,
            name,
            comment: comment(&about),
            about,
            methods,
            source: crate::expand::reflect::source_file(options),
        })
    }

    /// Gives each method that has a prost payload its own codec for one side, and gives the aliases of those.
    fn choose_codecs(
        &mut self,
        ident: &Ident,
        is_server: bool,
        krate: &TokenStream,
        limits: &TokenStream,
    ) -> Vec<TokenStream> {
        let mut aliases = Vec::new();
        for (index, Method { request, response, codec, .. }) in self.methods.iter_mut().enumerate() {
            if !request.is_prost && !response.is_prost {
                continue;
            }
            let sides = if is_server { [&*response, &*request] } else { [&*request, &*response] };
            let [sent, received] = sides.map(|payload| payload.whose(krate));
            let alias = hidden(ident, &format!("{}Codec{index}", if is_server { "Server" } else { "Client" }));
            *codec = format!("super::{alias}");
            aliases.push(quote! {
                type #alias<__Sent, __Received> = #krate::grpc::Codec<__Sent, __Received, #limits, #sent, #received>;
            });
        }
        aliases
    }

    /// The constant behind its descriptor.
    fn def(&self, krate: &TokenStream) -> TokenStream {
        let methods = self.methods.iter().map(|Method { name, about, request, response, .. }| {
            let (docs, deprecated) = (&about.docs, about.deprecated.is_some());
            let [input, output] = [request, response].map(|payload @ Payload { alias, .. }| {
                let whose = payload.whose(krate);
                quote!(<#whose as #krate::grpc::Sends<#alias>>::Described)
            });
            let (client_streaming, server_streaming) = (request.is_stream, response.is_stream);
            quote! {
                __p::MethodDef::new(__p::MethodSpec {
                    name: #name,
                    input: __p::Link::Static(<#input as __p::Message>::def),
                    output: __p::Link::Static(<#output as __p::Message>::def),
                    client_streaming: #client_streaming,
                    server_streaming: #server_streaming,
                    docs: #docs,
                    deprecated: #deprecated,
                })
            }
        });
        let Self { rust_name, package, name, about, source, .. } = self;
        let header = crate::expand::reflect::header_spec(package, name, about, quote!(()));
        let rust_name = quote!(|| ::core::concat!(::core::module_path!(), "::", #rust_name));
        quote!(__p::ServiceDef::new(__p::HeaderSpec { rust_name: #rust_name, ..#header #source }, const { &[#(#methods),*] }))
    }
}

impl Method {
    fn new(function: &TraitItemFn, service: &Ident, index: usize, errors: &mut Errors) -> Option<Self> {
        let (signature, rust_name) = (&function.sig, function.sig.ident.to_string());
        for attribute in function.attrs.iter().filter(|it| !is_about(it) && !it.path().is_ident("rpc")) {
            errors.on(attribute, "a method of a service takes only docs, `#[deprecated]` and `#[rpc(name = \"..\")]`");
        }
        if let Some(body) = &function.default {
            errors.on(body, "a method is only declared here; its body goes in an impl of the trait");
        }
        if names::is_client_method(&rust_name) {
            errors.on(
                &signature.ident,
                format_args!("tonic's client has its own `{rust_name}`; call this `{rust_name}_`"),
            );
            return None;
        }
        let requests: Vec<_> = (signature.inputs.iter())
            .filter_map(|input| if let FnArg::Typed(typed) = input { Some(&*typed.ty) } else { None })
            .collect();
        let ([request], ReturnType::Type(_, response), true) =
            (&*requests, &signature.output, signature.generics.params.is_empty())
        else {
            let advice = "either may be `Stream<Message>` or `tagwire::well_known::Empty`";
            errors.on(signature, format_args!("a method takes one message and gives one, as in {EXAMPLE}; {advice}"));
            return None;
        };
        let request = Payload::new(request, hidden(service, &format!("Request{index}")), errors);
        let response = Payload::new(response, hidden(service, &format!("Response{index}")), errors);
        let options = TypeOptions::parse(&function.attrs, "rpc", errors);
        let name = proto_name(&options, &names::rpc_name(&rust_name), &signature.ident, errors)?;
        let (about, codec) = (About::parse(&function.attrs), format!("super::{}", hidden(service, "Codec")));
        Some(Self { rust_name, name, comment: comment(&about), about, codec, request: request?, response: response? })
    }
}

impl Payload {
    fn new(ty: &Type, alias: Ident, errors: &mut Errors) -> Option<Self> {
        let (name, arguments) = guess::parts(ty);
        match (&*name, &*arguments) {
            ("Stream", [item]) => Some(Self::of(item, alias, true)),
            ("Result" | "Streaming", [_, ..]) => {
                errors.on(ty, "write the message alone, or `Stream<Message>`; tonic's types appear only in the impl");
                None
            }
            _ => Some(Self::of(ty, alias, false)),
        }
    }

    fn of(message: &Type, alias: Ident, is_stream: bool) -> Self {
        let (name, arguments) = guess::parts(message);
        let (ty, is_prost) = match (&*name, &*arguments) {
            ("Prost", [inner]) => (*inner, true),
            _ => (message, false),
        };
        Self { ty: ty.clone(), alias, is_stream, is_prost }
    }

    /// The type that tells the codec whose message this is.
    fn whose(&self, krate: &TokenStream) -> TokenStream {
        if self.is_prost { quote!(#krate::prost::Prost) } else { quote!(#krate::grpc::Ours) }
    }
}

#[allow(clippy::misnamed_getters, reason = "what tonic calls the name is the one in Rust")]
impl tonic_build::Service for Service {
    type Comment = String;
    type Method = Method;

    fn name(&self) -> &str {
        &self.rust_name
    }

    fn package(&self) -> &str {
        &self.package
    }

    fn identifier(&self) -> &str {
        &self.name
    }

    fn methods(&self) -> &[Method] {
        &self.methods
    }

    fn comment(&self) -> &[String] {
        &self.comment
    }
}

#[allow(clippy::misnamed_getters, reason = "what tonic calls the name is the one in Rust")]
impl tonic_build::Method for Method {
    type Comment = String;

    fn name(&self) -> &str {
        &self.rust_name
    }

    fn identifier(&self) -> &str {
        &self.name
    }

    fn codec_path(&self) -> &str {
        &self.codec
    }

    fn client_streaming(&self) -> bool {
        self.request.is_stream
    }

    fn server_streaming(&self) -> bool {
        self.response.is_stream
    }

    fn comment(&self) -> &[String] {
        &self.comment
    }

    fn deprecated(&self) -> bool {
        self.about.deprecated.is_some()
    }

    fn request_response_name(&self, _: &str, _: bool) -> (TokenStream, TokenStream) {
        [&self.request, &self.response].map(|Payload { alias, .. }| quote!(super::#alias)).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_is_one_error_that_says_what_to_do() {
        for (arguments, source, advice) in [
            ("", "trait S<T> {}", "no generic parameters"),
            ("", "trait Context {}", "rename it, and set `name`"),
            ("", "trait S { type A; }", "has only methods"),
            ("", "trait S { async fn f(a: A); }", "takes one message and gives one"),
            ("", "trait S { async fn f(a: A, b: B) -> A; }", "takes one message and gives one"),
            ("", "trait S { async fn f(a: A) -> A { a } }", "its body goes in an impl"),
            ("", "trait S { async fn f(a: A) -> Result<A, Status>; }", "write the message alone"),
            ("", "trait S { async fn connect(a: A) -> A; }", "call this `connect_`"),
            ("", "trait S { #[cfg(unix)] async fn f(a: A) -> A; }", "takes only docs"),
            ("", "trait S { async fn f(a: A) -> A; async fn f_(a: A) -> A; }", "two methods have the gRPC name `F`"),
            ("", r#"trait S { #[rpc(name = "a/b")] async fn f(a: A) -> A; }"#, "a protobuf name is"),
            (r#"package = "a b""#, "trait S {}", "a protobuf name is"),
            (r#"name = "a.B""#, "trait S {}", "a protobuf name is"),
            ("no_client, no_server", "trait S {}", "remove one"),
            ("limit = L", "trait S {}", "unknown option `limit`"),
        ] {
            let mut errors = Errors::default();
            expand(arguments.parse().unwrap(), &syn::parse_str(source).unwrap(), &mut errors);
            let text = quote!(#errors).to_string();
            assert!(errors.count() == 1 && text.contains(advice), "{source}: {text}");
        }
    }
}
