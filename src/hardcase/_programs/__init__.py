"""Languages, toolchains, and the way from source to a runnable program."""
