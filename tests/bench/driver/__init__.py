"""Builds the workers, interleaves them, checks what they produce, and reports."""
