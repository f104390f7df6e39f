"""Reading a download of hand-ins: whose each file is, and which programs the files could make.

Intake only lists. It runs nothing and discards nothing, so a careless name cannot cost a mark:
which problem a program answers is settled later, by running it (`_workflows/batch/placement.py`).

`tree.py` shows folders and archives as one tree. `layout.py` divides it among students, helped by
the names that course systems give (`course_systems.py`). `contents.py` opens all that one student
handed in, and `programs.py` starts a program from each source file. `listing.py` is the outcome.
Submissions that come as records say their own problem and language, and are read by `records/`.
"""
