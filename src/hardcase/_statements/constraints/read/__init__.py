"""From sentences to rules.

Each reader looks for one kind of phrase, asks `subjects` which fields it is about, and marks the
words that it understood. `readers` runs them in turn, and `unread` looks at what is left.
"""
