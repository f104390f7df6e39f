"""A sandboxed judge for programming problems."""
