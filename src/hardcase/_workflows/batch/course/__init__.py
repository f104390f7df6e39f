"""From grades to marks: the course file, the roster, totals, and the files to upload."""
