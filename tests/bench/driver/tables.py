"""What is compared with what. In each table tagwire comes first, and the ratio is to the best of the others."""

from dataclasses import dataclass, replace
from typing import Literal

from .build import Program
from .workloads import Form

# What a job produces, which decides how it is checked. `sorted` is binary that must equal the input byte for byte.
# `verified` is a format of the peer's own, which its worker decodes again and compares.
Product = Literal["binary", "sorted", "json", "text", "sum", "length", "tags", "verified"]

OWNED = Program("tagwire", "owned", "tagwire")
INLINE = Program("tagwire", "inline", "tagwire_inline", "tagwire/compact_str")
PROST_SHAPE = Program("tagwire", "prost_shape", "tagwire_prost")
IN_PLACE = Program("tagwire", "in_place", "tagwire")
ZERO_COPY = Program("tagwire", "zero_copy", "tagwire_borrowed")
DYNAMIC = Program("tagwire", "dynamic", None, "reflect")
DYNAMIC_JSON = Program("tagwire", "dynamic_json", None, "tagwire/json")
REFLECT = Program("tagwire", "reflect", "tagwire", "reflect")
JSON = Program("tagwire", "json", "tagwire", "tagwire/json")
TEXT = Program("tagwire", "text", "tagwire", "tagwire/text")
INTERFACES = Program("tagwire", "interfaces")
PROST = Program("prost", "prost", "prost")
PROST_FORMATS = Program("prost", "prost_formats", "prost_formats", "formats")
PROST_INTERFACES = Program("prost", "prost_interfaces")
BUFFA = Program("buffa", "buffa", "buffa")
BUFFA_INLINE = Program("buffa", "buffa_inline", "buffa_inline")
BUFFA_FORMATS = Program("buffa", "buffa_formats", "buffa_formats", "formats")
PROST_TRANSCODE, BUFFA_TRANSCODE = (Program(name, "transcode") for name in ("prost", "buffa"))
CPP = Program("cpp", "cpp")
UPB = Program("upb", "cpp")
RECORDS = Program("tagwire", "records")
BILROST, POSTCARD, BITCODE = (Program(name, "records", None, "records") for name in ("bilrost", "postcard", "bitcode"))
LIBRARIES = ("tagwire", "prost", "buffa", "cpp", "upb", "bilrost", "postcard", "bitcode")
# The record workloads that are never run while tuning, so that they show whether its gains are general.
HELD_OUT = ("shipments", "tracks")


@dataclass(frozen=True)
class Entry:
    """One contestant at one job."""

    program: Program
    job: str
    form: Form = "binary"
    product: Product = "binary"

    @property
    def keeps_unknown_fields(self) -> bool:
        return self.program not in (PROST, PROST_INTERFACES, PROST_SHAPE) and not self.job.endswith(".skip")


@dataclass(frozen=True)
class Table:
    """`only` names the generated inputs that it runs on, in place of a corpus. The columns `apart` are not peers."""

    name: str
    title: str
    columns: dict[str, Entry]
    kind: Literal["speed", "records", "memory", "interfaces", "scaling", "scaling_memory"] = "speed"
    only: tuple[str, ...] = ()
    apart: tuple[str, ...] = ()


def table(
    name: str,
    title: str,
    job: str,
    columns: dict[str, tuple[Program, str]],
    form: Form = "binary",
    product: Product = "binary",
) -> Table:
    entries = {label: Entry(program, f"{codec}.{job}", form, product) for label, (program, codec) in columns.items()}
    return Table(name, title, entries)


HEAP = {"prost": (PROST, "owned"), "buffa": (BUFFA, "owned"), "C++": (CPP, "owned")}
ARENAS = {"buffa view": (BUFFA, "view"), "upb": (UPB, "upb"), "C++ arena": (CPP, "arena")}
STATICS = {
    "tagwire": (ZERO_COPY, "static"),
    "buffa OwnedView": (BUFFA, "static"),
    "upb": (UPB, "upb"),
    "C++ arena": (CPP, "arena"),
}
OURS_OWNED = {"tagwire": (OWNED, "owned")}
OURS_INLINE = {"tagwire": (INLINE, "owned")}
AS_PROST = {"tagwire": (PROST_SHAPE, "owned"), "prost": (PROST, "owned")}
DYNAMIC_PEERS = {"prost-reflect": (PROST_FORMATS, "dynamic"), "buffa": (BUFFA_FORMATS, "dynamic")}
DYNAMICS = {"tagwire": (DYNAMIC, "dynamic"), **DYNAMIC_PEERS}
DYNAMIC_REFS = {"tagwire": (DYNAMIC, "borrowed"), **DYNAMIC_PEERS}
# upb is driven by tables, which are the same whether they are compiled in or built from a descriptor.
DYNAMIC_ARENAS = {"upb": (UPB, "upb"), "C++ dynamic": (CPP, "dynamic")}
TRANSCODERS = {
    "tagwire": (DYNAMIC_JSON, "borrowed"),
    "prost-reflect": (PROST_TRANSCODE, "prost"),
    "prost-reflect, sonic-rs": (PROST_TRANSCODE, "prost_sonic"),
    "buffa": (BUFFA_TRANSCODE, "buffa"),
    "buffa, sonic-rs": (BUFFA_TRANSCODE, "buffa_sonic"),
    "C++ dynamic": (CPP, "dynamic"),
}
DYNAMIC_HOLDERS = {
    "tagwire": (DYNAMIC, "borrowed"),
    "tagwire owned": (DYNAMIC, "dynamic"),
    **DYNAMIC_ARENAS,
    **DYNAMIC_PEERS,
}
REFLECTED = {
    "tagwire": (REFLECT, "owned"),
    "prost-reflect": (PROST_FORMATS, "owned"),
    "buffa": (BUFFA_FORMATS, "owned"),
}
JSONS = {
    "tagwire": (JSON, "json"),
    "pbjson": (PROST_FORMATS, "json"),
    "pbjson, sonic-rs": (PROST_FORMATS, "sonic"),
    "buffa": (BUFFA_FORMATS, "json"),
    "buffa, sonic-rs": (BUFFA_FORMATS, "sonic"),
}
TEXTS = {"tagwire": (TEXT, "text"), "prost-reflect": (PROST_FORMATS, "text"), "buffa": (BUFFA_FORMATS, "text")}
HOLDERS = {
    **OURS_OWNED,
    "tagwire inline": (INLINE, "owned"),
    **HEAP,
    "tagwire arena": (ZERO_COPY, "arena"),
    **ARENAS,
}

CORPUS_TABLES = [
    table(
        "zero_copy",
        "Zero-copy decode",
        "decode",
        {"tagwire": (ZERO_COPY, "arena"), **ARENAS, "C++ reuse": (CPP, "reuse")},
    ),
    table("static", "Decode to an `Owned` arena struct", "decode", STATICS),
    table("encode", "Encode to a new buffer", "encode", {**OURS_OWNED, **HEAP, "upb": (UPB, "upb")}),
    table("owned", "Owned decode", "decode", {**OURS_OWNED, **HEAP}),
    table("inline", "Owned decode, inline strings", "decode", {**OURS_INLINE, **HEAP}),
    table(
        "inline_buffa",
        "Owned decode, inline strings in buffa too",
        "decode",
        {**OURS_INLINE, "buffa inline": (BUFFA_INLINE, "owned")},
    ),
    table(
        "in_place", "Decode over an earlier message", "decode", {"tagwire": (IN_PLACE, "owned"), "C++": (CPP, "reuse")}
    ),
    table("prost_decode", "Decode in prost's shape", "decode", AS_PROST),
    table("prost_encode", "Encode in prost's shape", "encode", AS_PROST),
    table("dynamic_ref", "Decode to a `DynamicRef`", "decode", {**DYNAMIC_REFS, **DYNAMIC_ARENAS}),
    table("dynamic_ref_read", "Reflective reads of a `DynamicRef`", "read", DYNAMIC_REFS, "known", "sum"),
    table("dynamic_json", "Binary to JSON with a run-time schema", "transcode", TRANSCODERS, "known", "json"),
    table("dynamic_decode", "Decode to a `DynamicMessage`", "decode", {**DYNAMICS, **DYNAMIC_ARENAS}),
    table("dynamic_encode", "Dynamic encode", "encode", DYNAMICS),
    table("dynamic_read", "Reflective reads of dynamic messages", "read", DYNAMICS, "known", "sum"),
    table("reflect_read", "Reflective reads of structs", "read", REFLECTED, "known", "sum"),
    table("json_print", "JSON printing", "print", JSONS, "known", "json"),
    table("json_parse", "JSON parsing", "parse", JSONS, "json"),
    table("text_print", "Text printing", "print", TEXTS, "known", "text"),
    table("text_parse", "Text parsing", "parse", TEXTS, "text"),
    replace(table("memory", "Peak memory", "hold", HOLDERS), kind="memory"),
    replace(table("dynamic_memory", "Peak memory with a run-time schema", "hold", DYNAMIC_HOLDERS), kind="memory"),
]


def record_table(name: str, title: str, job: str) -> Table:
    """bilrost has two encoders, of which the one that goes backwards is often the faster."""
    columns = {"tagwire": Entry(RECORDS, f"owned.{job}"), "prost": Entry(PROST, f"owned.{job}")}
    others = [("bilrost", BILROST), *[("bilrost_reverse", BILROST)] * (job != "decode")]
    for codec, program in [*others, ("postcard", POSTCARD), ("bitcode", BITCODE)]:
        columns[codec.replace("_", " ")] = Entry(program, f"{codec}.{job}", product="verified")
    return Table(name, title, columns, "records", apart=("postcard", "bitcode"))


RECORD_TABLES = [
    record_table("records_append", "Records: encode to a reused buffer", "append"),
    record_table("records_encode", "Records: encode to a new buffer", "encode"),
    record_table("records_decode", "Records: owned decode", "decode"),
]

SIZES = {"10B": 10, "1kB": 10**3, "100kB": 10**5, "1MB": 10**6, "10MB": 10**7}
INTERFACE_SIZES = ("10B", "1kB", "100kB", "10MB")
SCALING_SIZES = ("100kB", "1MB", "10MB")


def interface(job: str, title: str, prost: bool | str = True, product: Product = "binary") -> Table:
    """`prost` tells whether prost has the job, or names the job that it has in its place."""
    columns = {"tagwire": Entry(INTERFACES, f"owned.{job}", product=product)}
    if prost:
        columns["prost"] = Entry(PROST_INTERFACES, f"owned.{job if prost is True else prost}", product=product)
    return Table(f"interface_{job}", title, columns, "interfaces", tuple(f"records-{size}" for size in INTERFACE_SIZES))


INTERFACE_TABLES = {
    entry.name.removeprefix("interface_"): entry
    for entry in [
        interface("decode", "`decode`"),
        interface("decode_in", "`decode_in`", prost=False),
        interface("decode_shared", "`decode_shared`"),
        interface("merge", "`clear`, then `merge`"),
        interface("in_place", "`decode_in_place`, beside prost's `merge`", prost="merge"),
        interface("merge_from", "`merge_from`", prost=False),
        interface("encode", "`encode_to_vec`"),
        interface("encode_buf", "`encode` into a reused `BytesMut`"),
        interface("encoded_len", "`encoded_len`", product="length"),
        interface("deterministic", "Deterministic encode", prost=False, product="sorted"),
        interface("build", "Build, then encode"),
        interface("read_delimited", "`read_delimited_from`"),
        interface("write_delimited", "`write_delimited_to`"),
        interface("unknown", "Decode as unknown fields, then encode", prost=False),
    ]
}


def scaling(job: str, shape: str, description: str) -> Table:
    base = INTERFACE_TABLES[job]
    only = tuple(f"{shape}-{size}" for size in SCALING_SIZES)
    return Table(f"scaling_{job}_{shape}", f"{base.title}, {description}", base.columns, "scaling", only)


SHAPES = {
    "records": "records",
    "reversed": "fields in reverse order",
    "keys": "random map keys",
    "colliding": "colliding map keys",
}
SCALING_TABLES = [
    *(scaling(job, shape, description) for job in ("decode", "decode_in") for shape, description in SHAPES.items()),
    scaling("encode", "records", SHAPES["records"]),
    scaling("deterministic", "colliding", SHAPES["colliding"]),
]
HOLDING = {"decode": "hold", "decode_in": "hold_in", "encode": "hold_encoded", "deterministic": "hold_deterministic"}


def memory_of(timed: Table) -> Table:
    """The same job on the same inputs, keeping its results."""
    entry = timed.columns["tagwire"]
    held = replace(entry, job=f"owned.{HOLDING[entry.job.removeprefix('owned.')]}")
    return replace(timed, name=f"{timed.name}_memory", columns={"tagwire": held}, kind="scaling_memory")


SCALING_TABLES += [memory_of(timed) for timed in SCALING_TABLES]
SKIP = Table(
    "skip",
    "Decoding 2 fields of 50",
    {
        "tagwire": Entry(INTERFACES, "owned.skip"),
        "tagwire, tags only": Entry(INTERFACES, "owned.tags", product="tags"),
        "prost": Entry(PROST_INTERFACES, "owned.skip"),
    },
    only=("wide",),
)

ALL_TABLES = [*RECORD_TABLES, *CORPUS_TABLES, *INTERFACE_TABLES.values(), SKIP, *SCALING_TABLES]
TABLES = {entry.name: entry for entry in ALL_TABLES}
# The jobs that are run again under mimalloc.
HEADLINES = [*(entry.name for entry in RECORD_TABLES), "zero_copy", "encode", "owned", "json_print", "json_parse"]
COSTS = ["build_time", "size"]
GROUPS = {
    "records": [entry.name for entry in RECORD_TABLES],
    "binary": ["zero_copy", "static", "encode", "owned", "inline", "inline_buffa", "in_place"],
    "prost": ["prost_decode", "prost_encode"],
    "dynamic": [entry.name for entry in CORPUS_TABLES if entry.name.startswith("dynamic")],
    "json": ["json_print", "json_parse"],
    "text": ["text_print", "text_parse"],
    "main": [entry.name for entry in [*RECORD_TABLES, *CORPUS_TABLES]],
    "interfaces": [*(entry.name for entry in INTERFACE_TABLES.values()), SKIP.name],
    "scaling": [entry.name for entry in SCALING_TABLES],
    "cost": COSTS,
    "all": [*TABLES, *COSTS],
}
