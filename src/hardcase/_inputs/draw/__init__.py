"""Making and changing random inputs that follow a format."""
