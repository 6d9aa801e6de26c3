"""python -m corpus GOOGLE_PROTO_FILES MVT_FIXTURES OUT

Writes a folder in OUT for each workload, from the two unpacked npm packages and PyPI's opentelemetry-proto.
"""

import sys
from importlib import resources
from pathlib import Path
from random import Random
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2

from . import payloads, records
from .schemas import Flattener, compile_protos, message_class

TPU = "google.cloud.tpu.v2alpha1"


def write(folder: Path, files: FileDescriptorSet, root: str, source: payloads.Maker | list[bytes]) -> None:
    kind = message_class(files, root)
    if callable(source):
        source = [message.SerializeToString(deterministic=True) for message in source(kind, Random(folder.name))]
    flattener = Flattener(files, kind.DESCRIPTOR, folder.name)
    folder.mkdir(parents=True)
    (folder / "schema.proto").write_text(flattener.text())
    (folder / "root").write_text(flattener.moved(f".{root}")[1:] + "\n")
    (folder / "payloads.binpb").write_bytes(records.join(source))


def with_imports(file: Any, files: FileDescriptorSet) -> FileDescriptorSet:
    for dependency in file.dependencies:
        with_imports(dependency, files)
    if all(known.name != file.name for known in files.file):
        file.CopyToProto(files.file.add())
    return files


def main(googleapis: Path, fixtures: Path, out: Path) -> None:
    includes = [Path(str(resources.files("grpc_tools") / "_proto")), googleapis]

    def google(name: str, paths: list[str], root: str, source: payloads.Maker | list[bytes]) -> None:
        write(out / name, compile_protos(includes, [f"google/{path}.proto" for path in paths]), root, source)

    cloud = ["cloud/tpu/v2alpha1/cloud_tpu", "cloud/aiplatform/v1/custom_job"]
    google("reservation", cloud, f"{TPU}.Reservation.Standard", payloads.filled(2000))
    google("worker_pool", cloud, "google.cloud.aiplatform.v1.WorkerPoolSpec", payloads.filled(600))
    google("tpu_page", cloud, f"{TPU}.ListQueuedResourcesResponse", payloads.filled(10, queued_resources=50))
    google("publish", ["pubsub/v1/pubsub"], "google.pubsub.v1.PublishRequest", payloads.publishes)
    series = "google.monitoring.v3.ListTimeSeriesResponse"
    google("time_series", ["monitoring/v3/metric_service"], series, payloads.time_series)
    metrics = "google.ads.googleads.v25.common.Metrics"
    google("ad_metrics", ["ads/googleads/v25/common/metrics"], metrics, payloads.sparse)
    google("expressions", ["api/expr/v1alpha1/syntax"], "google.api.expr.v1alpha1.ParsedExpr", payloads.expressions)
    google("documents", ["firestore/v1/document"], "google.firestore.v1.Document", payloads.documents)

    folders = [googleapis / "google/cloud/batch/v1alpha", googleapis / "google/cloud/tpu/v2alpha1"]
    paths = sorted(str(path.relative_to(googleapis)) for folder in folders for path in folder.glob("*.proto"))
    compiled = compile_protos(includes, paths, source_info=True).file
    descriptors = [file.SerializeToString() for file in compiled if file.name in paths]
    google("descriptors", ["protobuf/descriptor"], "google.protobuf.FileDescriptorProto", descriptors)

    otlp = with_imports(trace_service_pb2.DESCRIPTOR, FileDescriptorSet())
    write(out / "traces", otlp, "opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest", payloads.traces)

    tiles = [path.read_bytes() for path in sorted((fixtures / "real-world/chicago").iterdir())[:10]]
    tile_schema = compile_protos([fixtures / "vector-tile-spec/2.1"], ["vector_tile.proto"])
    write(out / "map_tiles", tile_schema, "vector_tile.Tile", tiles)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
