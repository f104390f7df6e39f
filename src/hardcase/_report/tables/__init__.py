"""Results for other programs to read: CSV, JSON Lines and JUnit XML."""
