"""Results as HTML pages: a module gathers the values, and a Jinja template lays them out."""
