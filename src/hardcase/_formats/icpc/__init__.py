"""Problem packages in the ICPC format, opened as they are."""
