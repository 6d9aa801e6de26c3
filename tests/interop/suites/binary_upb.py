"""The binary format, against upb: the C runtime that Google's Python package uses by default."""

from harness.exchange import exchange_all

exchange_all("upb", rounds=60)
