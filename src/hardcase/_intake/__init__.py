"""Finding the submissions in a folder, an archive or a JSON Lines file."""
