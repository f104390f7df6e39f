"""Starts `make_calls.py`. That is a module so that the warm process can load it ahead."""

from hardcase._programs.drivers.make_calls import main

main()
