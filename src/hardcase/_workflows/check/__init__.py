"""Holding a problem to what it claims: valid data, and references that behave as named."""
