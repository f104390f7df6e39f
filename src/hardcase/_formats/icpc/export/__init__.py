"""Writing a problem as an ICPC package.

write.py gathers the package in memory (package_files.py) from data.py, validators.py, includes.py
and submissions.py, and saves it whole or not at all. What the format lacks is supplied by the small
programs in standalone/, such as the adapter for a testlib or CMS checker. The version "domjudge" is
legacy as DOMjudge's importer reads it, and contest.py adds that importer's files for a contest.
"""
