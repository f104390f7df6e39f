"""Submissions that come as records: JSON Lines, and the samples files of code benchmarks.

A record says its own problem and language, so each becomes a `HandIn` as it is read, and memory
does not grow with their number. `lines.py` and `samples.py` find the records, and `reader.py`
knows their keys.
"""
