"""The public Python API, which docs/api.md describes and `hardcase/__init__.py` names.

Its parts are separate modules, so that a program that only grades imports nothing of benchmarks.
"""
