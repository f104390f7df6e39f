"""The front ends that speak HTTP."""
