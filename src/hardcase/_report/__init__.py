"""Results as terminal text, JSON, CSV, JUnit and HTML."""
