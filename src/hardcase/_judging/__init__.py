"""From a program and a test to a verdict and a score."""
