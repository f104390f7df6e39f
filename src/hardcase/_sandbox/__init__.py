"""A command and limits in, measured facts out.

Fresh namespaces and a new seccomp filter cost more than a small test. So each `Worker` is one
supervisor, the C program in `native/`, which sets the isolation up once; a `Pool` keeps them. For
each run the judge passes it a command and an input over a socket. It starts the program, or lets a
warm interpreter fork, pumps its output, samples it, and answers the system calls that depend on
the run so far. While small tests pass quickly they are queued (`run_queue.py`). When the socket
closes, even because the judge was killed, the supervisor ends the run and removes its folder.
"""
