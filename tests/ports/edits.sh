# shellcheck shell=bash
# What a maintainer would change in each crate, and how its tests run. `run` calls these in a fresh copy of the crate.

# manifest SECTION=FEATURES...: takes prost and its kin out of Cargo.toml, and puts us in each of these sections.
manifest() {
    sed -i -E '/^\[(dev-|build-)?dependencies\.(prost|prost-types|tonic-prost|tonic-build|tonic-prost-build)\]/,/^$/d' Cargo.toml
    printf '\n[workspace]\n' >>Cargo.toml
    local entry
    for entry; do
        printf '\n[%s.tagwire]\npath = "%s"\nfeatures = [%s]\n' "${entry%%=*}" "$TAGWIRE_ROOT/runtime" "${entry#*=}" >>Cargo.toml
    done
}

# What takes the place of `tonic_prost_build::configure()`.
importer='tagwire::schema::Importer::new().prost_compatible(true).services(true).file_per_package(true)'

# regenerate TEST: runs a test that writes the crate's generated code. The crate cannot compile before that, so it is empty
# meanwhile. Such a test fails when it changes anything; it runs again with the others, and must pass then.
regenerate() {
    : >src/lib.rs
    cargo test --quiet --test "$1" --no-run
    cargo test --quiet --test "$1" >/dev/null 2>&1 || true
    git checkout --quiet src/lib.rs
}

port_tonic_types() {
    manifest dependencies=
    cargo run --quiet --manifest-path "$TAGWIRE_ROOT/runtime/Cargo.toml" --features cli -- import --prost-compatible \
        -I proto proto/status.proto proto/error_details.proto --file-per-package --out src/generated/root.rs
    mv src/generated/google.rpc.rs src/generated/google_rpc.rs
    find src -name '*.rs' -exec sed -i 's/use prost::/use tagwire::prost::/; s/use prost_types::/use tagwire::prost::types::/' {} +
    sed -i 's/^\( *\)use tagwire::prost::.*Message.*;/&\n\1use tagwire::prost::types as prost_types;/' \
        src/lib.rs src/richer_error/std_messages/retry_info.rs
}

test_tonic_types() {
    cargo test --quiet
}

port_console_api() {
    manifest 'dependencies="tonic"' 'dev-dependencies="import"'
    sed -i "s/tonic_prost_build::configure()/$importer/; /emit_rerun_if_changed\|protoc_arg\|\.out_dir(/d
        s/\.compile_protos(.*/.include(proto_dir).files(proto_files).write_to(out_dir.join(\"root.rs\"))/" tests/bootstrap.rs
    regenerate bootstrap
}

test_console_api() {
    cargo test --quiet
}

port_etcd_client() {
    manifest 'dependencies="tonic"' 'build-dependencies="import"'
    sed -i "s/tonic_prost_build::configure()/$importer/; s/\.compile_protos(/.include(proto_root).files(/; /&\[proto_root\],/d
        s/\.expect(/.build(\"root.rs\")&/" build.rs
    sed -i 's/::prost::Enumeration/tagwire::Enumeration/' src/rpc/watch.rs
}

test_etcd_client() {
    cargo test --quiet --lib --tests --no-run
    with_etcd etcd_tests
}

etcd_tests() {
    # The tests of authentication expect this user.
    local etcdctl=(env ETCDCTL_API=3 etcdctl --endpoints http://127.0.0.1:2379)
    # test_cluster adds a member on another host, which etcd would then try to reach.
    "${etcdctl[@]}" user add root:rootpwd && "${etcdctl[@]}" role add root && "${etcdctl[@]}" user grant-role root root &&
        cargo test --quiet --lib --tests -- --skip test_cluster
}

port_opentelemetry_proto() {
    manifest 'dependencies=' 'dev-dependencies="import"'
    sed -i 's/= \["prost"\]/= []/; s|"tonic-prost",|"tagwire/tonic",|' Cargo.toml
    # The schema has no `time_nanos`. prost-build ignores such a path, and the importer refuses it.
    sed -i "s/tonic_prost_build::configure()/$importer/; /Profile\.time_nanos/d; /\.out_dir(/d
        s/server_mod_attribute/service_attribute/; /client_mod_attribute/d
        s/\.compile_protos(.*/.include(TONIC_INCLUDES[0]).include(TONIC_INCLUDES[1]).files(TONIC_PROTO_FILES).write_to(out_dir.path().join(\"root.rs\"))/
        s/tonic_prost_build::/tagwire::prost::types::/; s/\bprost::Message/tagwire::&/" tests/grpc_build.rs
    rm src/proto/tonic/*
    regenerate grpc_build
}

test_opentelemetry_proto() {
    cargo test --quiet
}
