"""Starts `tester.py`. That is a module so that the warm process can load it ahead."""

from hardcase._programs.drivers.tester import main

main()
