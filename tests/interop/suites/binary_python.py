"""The binary format, against Google's pure Python runtime, which orders map entries as C++ and tagwire do."""

import os

# The runtime reads this as it is first imported.
os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"

from harness.exchange import exchange_all

exchange_all("python", rounds=20)
