"""python folders.py [CORPUS]: prints the folders of the two workloads, with their schemas compiled."""

import sys
from pathlib import Path

from driver.cache import BenchError
from driver.workloads import load, public_corpus

try:
    corpus = Path(sys.argv[1]) if sys.argv[1:] else public_corpus()
    for name in ("reservation", "tpu_page"):
        print(load(corpus / name).folder)
except BenchError as error:
    sys.exit(f"error: {error}")
