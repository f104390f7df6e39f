"""The input-format language: parse, validate, draw, shrink."""
