"""Starts `object_server.py`. That is a module so that the warm process can load it ahead."""

from hardcase._programs.drivers.object_server import main

main()
