"""Small mistakes, put into a program through its syntax tree."""
