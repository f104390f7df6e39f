"""Making a benchmark stronger: finding, for each task, a few tests that it lacks.

For one task (`task.py`), the *solutions* are its references and the samples that pass its tests.
They all answer some hundreds of new inputs (`inputs.py`), and vote on each (`votes.py`). An input
is usable if a clear majority, the reference among them, gives one answer, and nearly all must if it
may be outside the task's contract (`validity.py`). Of those, the smallest are chosen that expose a
solution which dissents, then some for programs not yet seen (`choice.py`). `run.py` does this for
every task, on any executor, keeps what is done in a journal, and writes the benchmark again.
"""
