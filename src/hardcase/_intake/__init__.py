"""Finding the submissions in a folder, an archive or a JSON Lines file.

`tree.py` shows folders and archives as one tree, and `layout.py` divides it among students.
Submissions that come as records are read by `records/`.
"""
