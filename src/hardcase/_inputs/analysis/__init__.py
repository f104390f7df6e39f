"""What follows from a format: its bounds, and which fields are sizes and indices."""
