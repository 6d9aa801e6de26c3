"""The generated workloads' messages. Each function takes the root's class and a seeded source of randomness."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from .filler import NOW, WORDS, ZONES, fill, fill_field, text

Maker = Callable[[Any, Random], Iterator[Any]]

# Words of two, three and four bytes a character, with what separates them.
SCRIPTS = [
    (" ", ["заказ", "доставка", "завтра", "склад", "оплата", "получен", "клиент", "возврат"]),
    (" ", ["παραγγελία", "αύριο", "αποθήκη", "πληρωμή", "πελάτης", "επιστροφή"]),
    (" ", ["طلب", "توصيل", "غدا", "مستودع", "دفع", "عميل"]),
    (" ", ["आदेश", "वितरण", "कल", "गोदाम", "भुगतान", "ग्राहक"]),
    ("", ["注文", "を", "明日", "倉庫", "から", "発送します", "。", "お支払い"]),
    ("", ["订单", "明天", "从", "仓库", "发货", "已付款", "客户", "📦"]),
]


def filled(count: int, **counts: int) -> Maker:
    return lambda root, rng: (fill(rng, root(), counts) for _ in range(count))


def traces(root: Any, rng: Random) -> Iterator[Any]:
    for _ in range(12):
        request = root()
        batch = request.resource_spans.add()
        for key in ("service.name", "service.namespace", "host.name", "k8s.pod.name", "telemetry.sdk.language"):
            batch.resource.attributes.add(key=key, value={"string_value": text(rng)})
        scope = batch.scope_spans.add(scope={"name": "http-server", "version": "1.4.2"})
        for _ in range(100):
            fill_span(scope.spans.add(), rng)
        yield request


def fill_span(span: Any, rng: Random) -> None:
    start = span.start_time_unix_nano = NOW * 10**9 + rng.randrange(10**12)
    span.trace_id, span.span_id, span.name = rng.randbytes(16), rng.randbytes(8), f"GET /{rng.choice(WORDS)}"
    span.kind, span.flags, span.status.code = rng.randint(1, 3), 257, rng.choice([0, 0, 1, 2])
    span.end_time_unix_nano = start + rng.randrange(10**9)
    span.parent_span_id = rng.randbytes(8) if rng.random() < 0.8 else b""
    attributes = {
        "http.request.method": {"string_value": rng.choice(["GET", "POST"])},
        "http.response.status_code": {"int_value": rng.choice([200, 200, 404, 503])},
        "url.full": {"string_value": text(rng, "uri")},
        "server.port": {"int_value": 8443},
        "server.address": {"string_value": text(rng)},
        "cache.hit": {"bool_value": rng.random() < 0.5},
        "db.query.summary": {"string_value": text(rng, "message")},
        "sample.rate": {"double_value": 0.25},
        "network.protocol.version": {"string_value": "1.1"},
        "user.id": {"string_value": text(rng, "id")},
    }
    for key, value in attributes.items():
        if rng.random() < 0.75:
            span.attributes.add(key=key, value=value)
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        event = span.events.add(name=rng.choice(WORDS), time_unix_nano=start + 99)
        event.attributes.add(key="detail", value={"string_value": text(rng, "message")})


def publishes(root: Any, rng: Random) -> Iterator[Any]:
    for _ in range(8):
        request = root(topic=text(rng, "topic"))
        for _ in range(8):
            request.messages.add(data=rng.randbytes(2 ** rng.randint(10, 15)), attributes={"origin": text(rng)})
        yield request


def time_series(root: Any, rng: Random) -> Iterator[Any]:
    """Many doubles: gauges, with one in each point, and histograms, with packed bounds."""
    for _ in range(10):
        page = root()
        for index in range(8):
            series = page.time_series.add(
                metric={"type": f"custom.googleapis.com/{text(rng)}"},
                resource={"type": "gce_instance", "labels": {"zone": rng.choice(ZONES)}},
                metric_kind="GAUGE",
                value_type="DISTRIBUTION" if index % 2 else "DOUBLE",
            )
            for minute in range(10 if index % 2 else 60):
                point = series.points.add(interval={"end_time": {"seconds": NOW + 60 * minute}})
                if index % 2:
                    fill_histogram(point.value.distribution_value, rng)
                else:
                    point.value.double_value = rng.gauss(50, 20)
        yield page


def fill_histogram(histogram: Any, rng: Random) -> None:
    bounds = sorted(rng.lognormvariate(3, 1) for _ in range(48))
    histogram.bucket_options.explicit_buckets.bounds.extend(bounds)
    histogram.bucket_counts.extend(rng.randrange(100) for _ in range(len(bounds) + 1))
    histogram.count, histogram.mean = sum(histogram.bucket_counts), bounds[24]
    histogram.sum_of_squared_deviation = rng.random() * 10**6
    histogram.range.min, histogram.range.max = bounds[0], bounds[-1]


def sparse(root: Any, rng: Random) -> Iterator[Any]:
    """Wide and sparse: 4 to 20 fields of hundreds. As in a report, runs of 50 rows have the same columns."""
    for _ in range(20):
        columns = rng.sample(list(root.DESCRIPTOR.fields), rng.randint(4, 20))
        for _ in range(50):
            row = root()
            for field in columns:
                fill_field(rng, row, field, {}, 1)
            yield row


def expressions(root: Any, rng: Random) -> Iterator[Any]:
    """Deep recursion: about 75 levels of messages, which is within every contestant's default limit in any format."""
    for _ in range(150):
        parsed = root()
        node = parsed.expr
        for level in range(rng.randint(12, 36)):
            node.id = 2 * level + 1
            if rng.random() < 0.2:
                node.select_expr.field = rng.choice(WORDS)
                node = node.select_expr.operand
                continue
            call = node.call_expr
            call.function = rng.choice(["_&&_", "_||_", "_+_", "_==_", "_<_", "_[_]"])
            node = call.args.add()
            leaves: list[dict[str, Any]] = [
                {"ident_expr": {"name": rng.choice(WORDS)}},
                {"const_expr": {"int64_value": rng.randrange(1000)}},
            ]
            call.args.add(id=2 * level + 2, **rng.choice(leaves))
        node.ident_expr.name = "request"
        yield parsed


def prose(rng: Random, most: int) -> str:
    separator, words = rng.choice(SCRIPTS)
    return separator.join(rng.choices(words, k=rng.randint(1, most)))


def documents(root: Any, rng: Random) -> Iterator[Any]:
    """Large maps of mostly non-ASCII text: catalogues of 500 to 2,000 entries."""
    for size in (500, 1000, 1500, 2000):
        document = root(name=text(rng, "name"), update_time={"seconds": NOW})
        for index in range(size):
            value = document.fields[f"{prose(rng, 2)}_{index}"]
            if rng.random() < 0.9:
                value.string_value = prose(rng, rng.choice([3, 8, 24]))
            else:
                value.integer_value = rng.randrange(10**6)
        yield document
