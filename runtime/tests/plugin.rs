//! `protoc-gen-tagwire`, and the flags that it shares with `tagwire import`. tests/ports/plugin runs it under protoc
//! and buf.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use tagwire::Message;
use tagwire::schema::{Compiler, Importer};
use tagwire::well_known::descriptor::{FileDescriptorProto, FileDescriptorSet};

#[derive(Message)]
struct Request {
    #[field(1)]
    file_to_generate: Vec<String>,
    #[field(2)]
    parameter: String,
    #[field(15)]
    proto_file: Vec<FileDescriptorProto>,
}

#[derive(Message)]
struct Response {
    #[field(1)]
    error: String,
    #[field(15)]
    file: Vec<File>,
}

#[derive(Message)]
struct File {
    #[field(1)]
    name: String,
    #[field(15)]
    content: String,
}

fn schema() -> FileDescriptorSet {
    let proto = "edition = '2024'; package p; enum E { V = 0; } service S { rpc Get(A) returns (B); }
        message A { bytes id = 1; B b = 2; map<int32, E> m = 3; } message B {}";
    Compiler::new().source("a.proto", proto).file("a.proto").compile().unwrap()
}

fn run(input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_protoc-gen-tagwire"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

fn respond(parameter: &str) -> Response {
    let request =
        Request { file_to_generate: vec!["a.proto".into()], parameter: parameter.into(), proto_file: schema().file };
    Response::decode(&run(&request.encode_to_vec()).stdout).unwrap()
}

#[test]
fn each_option_is_one_of_the_library() {
    let plain = || Importer::new().descriptor_set(schema().encode_to_vec()).file_per_package(true);
    let services = || plain().services(true);
    for (parameter, importer) in [
        ("", plain()),
        ("single_file,serde_feature=json", plain().file_per_package(false).serde_feature("json")),
        ("prost_compatible,builders,btree_map=m", plain().prost_compatible(true).builders(true).btree_map(["m"])),
        ("bytes=.,boxed=b,hash_map=m,skip_debug=B", plain().bytes(["."]).boxed("b").hash_map(["m"]).skip_debug(["B"])),
        ("lazy=b,field_type=id==::tagwire::Hex", plain().lazy("b").field_type("id", "", "::tagwire::Hex")),
        ("services,arc_self,retain_enum_prefix", services().use_arc_self(true).retain_enum_prefix()),
        ("drop_unknown=B,package_features", plain().drop_unknown(["B"]).package_features(true)),
        (
            "extern_path=.p.B=::b::B,field_type=id=Id=Hex",
            plain().extern_path(".p.B", "::b::B").field_type("id", "Id", "Hex"),
        ),
        ("type_attribute=A=#[derive(X, Y)]", plain().type_attribute("A", "#[derive(X, Y)]")),
        (
            r#"field_attribute=id=#[doc = "\"),"],bytes=id"#,
            plain().field_attribute("id", r#"#[doc = "\"),"]"#).bytes(["id"]),
        ),
        (r"field_type=id=Pair<A\, B>", plain().field_type("id", "Pair<A, B>", "")),
        ("services,no_client,default_stubs", services().build_client(false).generate_default_stubs(true)),
        (
            "services,no_transport,client_mod_attribute=p=#[a]",
            services().build_transport(false).client_mod_attribute("p", "#[a]"),
        ),
    ] {
        let response = respond(parameter);
        let files: Vec<_> = response.file.into_iter().map(|file| (file.name, file.content)).collect();
        assert_eq!((&*response.error, files), ("", importer.generate_files("mod.rs").unwrap()), "{parameter}");
    }
}

#[test]
fn faults_are_reported_and_nothing_is_written() {
    for (parameter, cause) in
        [("byts=.", "--bytes"), ("bytes=A.di", "did you mean `.p.A.id`?"), ("extern_path=.p", "`=`")]
    {
        let response = respond(parameter);
        assert!(response.error.contains(cause) && response.file.is_empty(), "{}", response.error);
    }
    let output = run(b"\xff");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("not a CodeGeneratorRequest"));
}
