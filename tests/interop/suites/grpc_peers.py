"""gRPC with Google's Python peers, on loopback: their clients call a Rust server, and a Rust client calls theirs."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
from google.cloud import tpu_v2alpha1
from google.cloud.tpu_v2alpha1.services.tpu.transports import TpuGrpcTransport
from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.descriptor_pool import DescriptorPool
from harness import ROOT, Mismatch, build, check, expect_equal, seeded
from harness.filler import random_message
from harness.schemas import compile_protos, official_pool, pool_of

TPU = "google.cloud.tpu.v2alpha1"
TIMEOUT = 60
RELAY = pool_of(compile_protos([ROOT / "tests/grpc/protos"], ["relay.proto"]))


def message_class(pool: DescriptorPool, name: str) -> Any:
    """The class of the message with this full name."""
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


Note = message_class(RELAY, "relay.v1.Note")
Page = message_class(official_pool(), f"{TPU}.ListQueuedResourcesResponse")


def methods(pool: DescriptorPool, service: str) -> dict[str, tuple[str, bool, str, bool]]:
    """What each method of a service sends and receives."""
    return {
        it.name: (it.input_type.full_name, it.client_streaming, it.output_type.full_name, it.server_streaming)
        for it in pool.FindServiceByName(service).methods
    }


def expect_services(pool: DescriptorPool) -> None:
    """Raise unless the pool has the Rust server's services as Google's file and relay.proto have them."""
    listing = {"ListQueuedResources": methods(official_pool(), f"{TPU}.Tpu")["ListQueuedResources"]}
    expect_equal(methods(pool, f"{TPU}.Tpu"), listing, "the TPU service")
    expect_equal(methods(pool, "relay.v1.Relay"), methods(RELAY, "relay.v1.Relay"), "the relay")


def reflect(channel: grpc.Channel, folder: Path) -> DescriptorPool:
    """A pool of the server's services, built only from what its reflection service says."""
    protocol = pool_of(descriptor_pb2.FileDescriptorSet.FromString((folder / "reflection.binpb").read_bytes()))
    request, response = (
        message_class(protocol, f"grpc.reflection.v1.ServerReflection{it}") for it in ("Request", "Response")
    )
    path = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"
    call = channel.stream_stream(path, request.SerializeToString, response.FromString)
    pool, loaded = DescriptorPool(), set()

    def ask(**question: str) -> Any:
        return next(call(iter([request(**question)]), timeout=TIMEOUT))

    def load(**question: str) -> None:
        data = ask(**question).file_descriptor_response.file_descriptor_proto[0]
        file = descriptor_pb2.FileDescriptorProto.FromString(data)
        if file.name not in loaded:
            loaded.add(file.name)
            for name in file.dependency:
                load(file_by_filename=name)
            pool.Add(file)

    for service in ask(list_services="").list_services_response.service:
        load(file_containing_symbol=service.name)
    return pool


def call_rust(channel: grpc.Channel, folder: Path, everything: Any) -> None:
    """The checks of the Rust server, which holds the resources of `everything`."""
    with check("Google's TPU client pages through a Rust server"):
        client = tpu_v2alpha1.TpuClient(transport=TpuGrpcTransport(channel=channel))
        request = tpu_v2alpha1.ListQueuedResourcesRequest(parent="projects/p/locations/l", page_size=10)
        pager = client.list_queued_resources(request=request, timeout=TIMEOUT)
        pages = [Page.FromString(type(page).serialize(page)).queued_resources for page in pager.pages]
        expect_equal([len(page) for page in pages], [10, 10, 3], "the sizes of the pages")
        expect_equal([it for page in pages for it in page], list(everything.queued_resources), "the resources")

    with check("a Python client makes all four kinds of call to an imported Rust server"):
        notes, codec = (
            [Note(text="a b", count=-2), Note(), Note(text="é", count=5)],
            (Note.SerializeToString, Note.FromString),
        )
        shout = channel.unary_unary("/relay.v1.Relay/Shout", *codec)(notes[0], timeout=TIMEOUT)
        split = channel.unary_stream("/relay.v1.Relay/Split", *codec)(notes[0], timeout=TIMEOUT)
        join = channel.stream_unary("/relay.v1.Relay/Join", *codec)(iter(notes), timeout=TIMEOUT)
        chat = channel.stream_stream("/relay.v1.Relay/Chat", *codec)(iter(notes), timeout=TIMEOUT)
        expected = [("A B", -2), ("a", 0), ("b", 1), ("a bé", 3), ("a b", -4), ("", 0), ("é", 10)]
        expect_equal([(it.text, it.count) for it in (shout, *split, join, *chat)], expected, "the answers")

    with check("a bad request gets a status with the field's path"):
        raw: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(f"/{TPU}.Tpu/ListQueuedResources")
        try:
            raw(b"\x1a\x01\xff", timeout=TIMEOUT)
            raise Mismatch("it was accepted")
        except grpc.RpcError as error:
            status = (error.code(), (error.details() or "").partition(" at byte")[0])
        expect_equal(
            status, (grpc.StatusCode.INTERNAL, "ListQueuedResourcesRequest.page_token: invalid UTF-8"), "status"
        )

    with check("tonic-reflection serves our descriptor set, and it is enough to read the messages"):
        pool = reflect(channel, folder)
        expect_services(pool)
        page = message_class(pool, Page.DESCRIPTOR.full_name).FromString(everything.SerializeToString())
        page.DiscardUnknownFields()
        expect_equal(Page.FromString(page.SerializeToString()), everything, "the resources")

    with check("protoc finds the services in the exported files"):
        exported = folder / "exported"
        names = [str(path.relative_to(exported)) for path in exported.rglob("*.proto")]
        expect_services(pool_of(compile_protos([exported], names)))


def shout(note: Any, _: object) -> Any:
    """The relay's unary call."""
    return Note(text=note.text.upper(), count=note.count)


def split(note: Any, _: object) -> Iterator[Any]:
    """Its server-streaming call."""
    return (Note(text=word, count=index) for index, word in enumerate(note.text.split(" ")))


def join(stream: Iterator[Any], _: object) -> Any:
    """Its client-streaming call."""
    notes = list(stream)
    return Note(text="".join(note.text for note in notes), count=sum(note.count for note in notes))


def chat(notes: Iterator[Any], _: object) -> Iterator[Any]:
    """Its call that streams both ways."""
    return (Note(text=note.text, count=2 * note.count) for note in notes)


def serve_rust(program: Path) -> None:
    """The check of the Rust client."""

    def serialize(note: Any) -> bytes:
        return b"\x0a\x01\xff" if note.text == "GARBLE" else bytes(note.SerializeToString())

    kinds: dict[str, tuple[Callable[..., Any], object]] = {
        "Shout": (grpc.unary_unary_rpc_method_handler, shout),
        "Split": (grpc.unary_stream_rpc_method_handler, split),
        "Join": (grpc.stream_unary_rpc_method_handler, join),
        "Chat": (grpc.stream_stream_rpc_method_handler, chat),
    }
    handlers = {name: handler(function, Note.FromString, serialize) for name, (handler, function) in kinds.items()}
    server = grpc.server(ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler("relay.v1.Relay", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with check("a Rust client makes all four kinds of call to a grpcio server, and refuses a bad answer"):
        output = subprocess.check_output([program, "call", str(port)], encoding="utf-8", timeout=TIMEOUT)
        expected = ["shout THÉ -3", "split one 0", "split  1", "split two 2", f"join ab {2**40 - 1}"]
        expected += ["chat ping 2", "chat ping 4", "chat ping 8", "garbled Internal Note.text: invalid UTF-8"]
        expect_equal([line.partition(" at byte")[0] for line in output.splitlines()], expected, "the answers")
    server.stop(None).wait()


def main() -> None:
    """Run both directions."""
    program, rng = build("grpc"), seeded("grpc")
    kind = official_pool().FindMessageTypeByName(f"{TPU}.QueuedResource")
    everything = Page(queued_resources=[random_message(rng, kind) for _ in range(23)])
    everything.DiscardUnknownFields()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "resources.binpb").write_bytes(everything.SerializeToString())
        with subprocess.Popen([program, "serve", folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            assert server.stdout
            address = f"127.0.0.1:{int(server.stdout.readline())}"
            with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
                call_rust(channel, folder, everything)
    serve_rust(program)


main()
