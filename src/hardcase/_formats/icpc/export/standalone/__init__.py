"""Programs that are copied into exported packages. They use only the standard library."""
