"""The time limit of a problem that states none, from how long its own references take."""
