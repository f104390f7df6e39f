"""The organiser's pages, with one file for each job."""
