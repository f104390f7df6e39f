"""Our own format: a YAML file, with its programs and data in a problem set."""
