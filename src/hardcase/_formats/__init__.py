"""The ways to store a problem, each of which is read into the one model."""
