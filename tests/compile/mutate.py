"""Makes small random changes to the text of a .proto file, so that about a third of the results are still valid."""

import random
import re

words = str.split

TOKEN = re.compile(r"""//[^\n]*\n|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\.?\d[\w.]*|\w+|\s+|.""", re.DOTALL)
WORDS = words("""optional required repeated message enum service rpc extend extensions reserved option oneof map group stream
returns import public weak package export local to max true false inf nan t default json_name features packed lazy
int32 sint64 uint32 fixed64 float double bool string bytes a_b aB A_B _x key value IMPLICIT EXPLICIT PACKED OPEN""")
NUMBERS = words("""0 1 2 3 7 100 700 19000 536870911 536870912 2147483647 2147483648 4294967296 9223372036854775808
18446744073709551616 0x1F 0777 08 1.5 1e3 1e400 1e-320 1f 5. .5 -1 -0""")
STRINGS = ['""', '"a"', '"[a]"', '"proto2"', '"proto3"', '"2023"', '"2024"', r'"\0"', r'"\u12"', "'.a.b'", '"int32"']
GAPS = [" ", "\t", "\n", "\n\n", "\r\n", "// c\n", "//\n", "/* c */", "/**/", "/* c\n * d\n*/", "\n// e\n\n", ";", "\f"]
SYMBOLS = list("{}[]()<>;,.=-:/+\\") + ["\x00", "\x01", "\u00a0"]
# `weak` is not among these, as protoc drops the value of an option whose field has it.
OPTIONS = words("""packed=true packed=false lazy=true unverified_lazy=true ctype=CORD jstype=JS_NUMBER default=1
json_name="id" retention=RETENTION_SOURCE targets=TARGET_TYPE_FILE features.field_presence=IMPLICIT
features.field_presence=LEGACY_REQUIRED features.field_presence=EXPLICIT features.message_encoding=DELIMITED
features.repeated_field_encoding=PACKED features.utf8_validation=VERIFY features.enum_type=CLOSED features={}
features.json_format=ALLOW features.enforce_naming_style=STYLE_LEGACY features.default_symbol_visibility=LOCAL_ALL
allow_alias=true message_set_wire_format=true optimize_for=LITE_RUNTIME deprecated=true verification=UNVERIFIED
deprecated_legacy_json_field_conflicts=true feature_support.edition_introduced=EDITION_2023""")


def replacement(token: str, tokens: list[str], rng: random.Random) -> str:
    """Another token of the same sort."""
    if token[0] in "\"'":
        return rng.choice(STRINGS)
    if re.match(r"\.?\d", token):
        return rng.choice(NUMBERS)
    if re.match(r"\w", token):
        return rng.choice(WORDS if rng.random() < 0.5 else [other for other in tokens if other[:1].isalpha()])
    return rng.choice(SYMBOLS)


def mutate(text: str, rng: random.Random) -> str:
    tokens: list[str] = TOKEN.findall(text)
    solid = [index for index, token in enumerate(tokens) if not (token.isspace() or token[:2] in ("//", "/*"))]
    at = rng.choice(solid)
    lines = text.splitlines(keepends=True)
    match rng.randrange(12):
        case 0:
            tokens[at] = ""
        case 1:
            tokens[at] += f" {rng.choice(WORDS + SYMBOLS)} "
        case 2 | 3:
            for place in rng.choices([index for index in solid if tokens[index] in ";{}"], k=6):
                tokens[place] += "".join(rng.choices(GAPS, k=rng.randint(1, 3)))
        case 4:
            del lines[rng.randrange(len(lines))]
            return "".join(lines)
        case 5:
            line = lines[rng.randrange(len(lines))] if rng.random() < 0.5 else lines.pop(rng.randrange(len(lines)))
            lines.insert(rng.randrange(len(lines)), line)
            return "".join(lines)
        case 6:
            ends = [index for index in solid[1:] if tokens[index] == ";" and tokens[index - 1].isdigit()]
            tokens[rng.choice(ends or solid)] = f" [{rng.choice(OPTIONS)}];"
        case 7:
            tokens[rng.choice([index for index in solid if tokens[index] in ";{}"])] += (
                f" option {rng.choice(OPTIONS)};"
            )
        case _:
            at = rng.choice([index for index in solid if len(tokens[index]) > 1 or tokens[index].isalnum()] + [at])
            tokens[at] = replacement(tokens[at], tokens, rng)
    return "".join(tokens)
