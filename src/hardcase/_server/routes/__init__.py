"""The site's pages and the API, with one file for each group of routes."""
