"""Writing one of our problems as an ICPC package."""
