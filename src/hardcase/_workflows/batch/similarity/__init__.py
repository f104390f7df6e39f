"""Finding the programs of a class that are most alike."""
