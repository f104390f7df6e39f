"""Moved to `_files/zips.py`."""

from hardcase._files.zips import files_in_zip, is_zip

__all__ = ["files_in_zip", "is_zip"]
