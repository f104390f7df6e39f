"""Reading a statement's constraints, with no model: from its text to an input format.

1. `text` gives every formula one spelling, and turns each sentence into words and terms.
2. `layout` finds the order of the lines and their values' names, and fits that to the samples.
3. `read` turns sentences into `rules` on those fields, and marks the words that it used.
4. `write` writes the rules in the input language, with a gap for each bound that none gives.

`stated_format` runs these steps, and drops any rule that a sample breaks. A constraint with words
left over is kept as unread, to be quoted. Apart from that, `facts` finds the limits and how output
is judged, and `samples` the samples.
"""

from hardcase._statements.constraints.known import KnownFormat, has_time_limit, known_format

__all__ = ["KnownFormat", "has_time_limit", "known_format"]
