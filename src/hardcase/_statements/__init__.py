"""Statements: from the text that a setter wrote to pages, PDFs and packages.

A problem stores its statement as it was written, so grading never imports this package. When
it is wanted, one of the readers in read/ parses Markdown, LaTeX, HTML or plain text into the one
tree of tree.py, and the writers in write/ turn that into HTML, Typst, LaTeX or Markdown. Formulas
stay LaTeX in the tree; formulas.py typesets them. Nothing in a statement is run or fetched.
"""
