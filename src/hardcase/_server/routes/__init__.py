"""What answers at each address: the site's pages, and the APIs that grade and run programs."""
