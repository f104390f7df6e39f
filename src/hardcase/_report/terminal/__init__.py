"""Results as text for a terminal, with one module for each command."""
