"""The example that filters OTLP traces must drop the spans that Python drops, and lose nothing else."""

import subprocess

from harness import build, check, expect_equal, seeded
from harness.filler import random_message
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def main() -> None:
    program, rng = build("filter_traces"), seeded("filter_traces")
    with check("filtered traces equal Python's"):
        dropped = 0
        for _ in range(40):
            request = ExportTraceServiceRequest.FromString(
                random_message(rng, ExportTraceServiceRequest.DESCRIPTOR, depth=6).SerializeToString()
            )
            scopes = [scope for resource in request.resource_spans for scope in resource.scope_spans]
            for span in (span for scope in scopes for span in scope.spans if rng.random() < 0.4):
                span.name = "GET /health"
            output = subprocess.run(
                [program], input=request.SerializeToString(), capture_output=True, check=True
            ).stdout
            for scope in scopes:
                for index in reversed([index for index, span in enumerate(scope.spans) if span.name == "GET /health"]):
                    del scope.spans[index]
                    dropped += 1
            filtered = ExportTraceServiceRequest.FromString(output)
            expect_equal(filtered.SerializeToString(), request.SerializeToString(), "the filtered request")
        expect_equal(dropped > 10, True, "whether the samples had spans to drop")


main()
