"""The Problem model, which names no format."""
