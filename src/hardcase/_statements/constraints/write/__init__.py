"""From rules to the text of a format: the `ranges` of values, each `field`, and the `lines`."""
