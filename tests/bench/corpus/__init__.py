"""Builds the benchmark's corpus from public packages, the same on every run."""
