"""Measuring how strong a problem's tests are."""
