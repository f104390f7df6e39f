# A languages file, with every key that one may have. docs/languages.md says where to put it.
format: 1
languages:
  python: {time_factor: 3}
  tcl:
    extensions: .tcl
    tool: tclsh
    run: "{tool} {program}/{entry}"
    paths: /usr/share/tcltk
    time_factor: 5

# An entry for a known id changes only the keys that it gives, and within `choices` and `environment`
# only the names that it gives. One with all three required keys replaces a secondary language whole.
# Beside `languages`, the keys `other_languages` and `other_languages_in_packages` give the
# extensions of languages that hardcase can name but not run.
#
# The keys of an entry:
#   extensions, tool, run
#       required. `tool` lists names or paths; the first one found is used
#   name, aliases, install
#       for messages, for `--language`, and what to install if the tool is missing
#   secondary
#       it gives way to other languages, as docs/languages.md says
#   lookalikes
#       by extension, a regular expression for files that are something else
#   also_builds
#       languages whose files may lie in the same program, as C in C++
#   version
#       the tool's arguments for printing its version
#   locate
#       how to get past a shim: `ask` (arguments), `find` (a regular expression on the reply),
#       `path` (with `{answer}`)
#   runs_on
#       another language whose toolchain it needs
#   paths
#       more paths or patterns to show in the sandbox
#   packages
#       for `--python-env`: the `tool` and package `folders` within an environment, the `variable`
#       to set to them, and more `paths`
#   self_test
#       a program that prints the sum of two numbers
#   headers
#       extensions of code that is only included
#   imports
#       how one file names another; see the last table
#   starts_from
#       `file`, or `class` for the JVM class that has a `main` method; `jvm: true` is short for that
#   mains
#       the file names to start from, in a folder
#   main_function, top_level_code
#       regular expressions for a file that has a main function, or that does something when run
#   utf8
#       convert sources in a legacy encoding to UTF-8
#   build, debug_build
#       the compiler's command, run among the source's files
#   build_steps
#       in place of `build`, several commands; each finds the files that the one before left
#   products
#       patterns for the files that a build makes; `main` by default
#   define
#       the flag for `-D`, with `{name}`; it is added to the first step
#   check
#       for an interpreted language, a syntax check; it runs only if the first test crashes
#   choices
#       named lists of flags. The first of each list with which `self_test` works becomes a
#       placeholder
#   dialects
#       flags to try in turn on each source, until it compiles. One given as `{flags, unless}` goes
#       last for a source that matches the regular expression `unless`
#   retries
#       for a source that every dialect refused: if the message matches `when`, build again `with`
#       other flags for `dialect` or a choice
#   jury_flags
#       the dialect of last resort for a problem's own programs and, in `check`, a package's
#       submissions. For C++ it adds common headers that the jury's library may have brought in
#       unasked
#   precompile, library_cache
#       work that all builds share; see the `cpp` and `go` entries
#   warm
#       for warm runs: the command to `start` a process that forks for each run, and its `files`,
#       which lie in `{program}/.driver`. `_sandbox/native/warm.c` gives the exchange. `{}` turns it
#       off, as does giving `run` or `support` without it
#   environment
#       variables for building and running
#   support
#       small files, by name, in `.support` for a build and `{program}/.support` for a run
#   time_factor, extra_memory
#       the allowance
#   runtime_memory
#       the MiB of the limit that `{heap_mib}` leaves for the runtime itself
#   child_signals
#       let programs do anything with `SIGCHLD`, for a runtime that starts threads and cannot
#       otherwise wait for a child; docs/sandbox.md gives the price
#   out_of_memory
#       a regular expression; a crash whose stderr matches it is `MLE`
#   thread_crash
#       a regular expression on stderr for a thread that an error has ended
#   error_line
#       a regular expression whose group is the cause of a crash
#   hints
#       if a failure's message matches `when`, `say` this; `{name}` is the group that matched
#   driver
#       how a function in this language is called
#
# Commands are split into words as by a shell, but no shell runs them. They start with {tool} or a
# full path, and may use these placeholders:
#   {tool}, {tool_folder}, {home}
#       the real tool, its folder, and the folder above that
#   {runtime}, {runtime_home}
#       the tool and home of the `runs_on` language
#   {files}, {entry}, {entry_folder}, {entry_stem}
#       the files to compile; the main file or class; its folder; its path without the extension
#   {program}, {scratch}
#       the folder of the built program; the working folder
#   {memory_mib}, {heap_mib}, {heap_hex}, {quarter_mib}, {stack_kib}
#       the limit; the heap, also as bytes in hexadecimal; a quarter of the heap; the stack
#   {dialect}
#       the flags of the dialect being tried
#   {header}
#       the flags that use the precompiled header, or nothing
#
# The keys of a rule under `imports`:
#   find
#       a regular expression. Its group is a name; or the group `names` is a list of them, within
#       the group `package`
#   files
#       the paths that a name may mean. Each starts with `{folder}` (the importing file's), `{root}`
#       (the main file's, then each `-I`) or `{library}` (each `-I`), and may use `{name}`,
#       `{lowered}` (with a small first letter), `{stem}` (of the importing file) and `{extension}`
#   dotted
#       `a.b` means `a` and `a/b`, and a package's leading dots climb, as in Python
#   textual
#       the named file becomes part of this one, and is not compiled itself
#   skip, defined
#       names that never mean a nearby file; a regular expression that finds more of them in the
#       source
#   unless
#       a regular expression for a nearby file that is a program of its own
#   jury_only
#       followed only from a problem's own programs
