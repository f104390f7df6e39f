"""The writers, one for each markup. An author's text stays text in all of them."""
