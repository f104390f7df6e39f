"""From source files to a program that the sandbox can run.

A language is an entry of `languages.yaml`. `locate.py` finds its tool, and a `Toolchain` is that
tool with the files that it may see. `imports.py` gathers the files that a source uses, `arrange.py`
names them as the compiler wants, and `build.py` compiles them in the sandbox, into the cache.
`drivers/` holds the code that runs beside a submission, such as what calls its function.
"""
