"""The opt-in rules for beginners' programs, which talk to their user.

A program is first judged as any other, so these rules cost a right one nothing and can only turn a
failure into a pass. Under the prompt rule, a wrong output is read again without what looks like a
prompt (`text.py`). If that is not enough, the program is run again as its author ran it, on a
terminal where each line is typed when it is asked for; that shows what it printed before it had
read its input (`reruns.py`). A program that fails is also given one more Enter. Under the sentence
rule the answer is taken from among words, where the output leaves no doubt (`sentences.py`).

Every way of reading an output keeps its end, so printing several answers gains nothing.
"""
