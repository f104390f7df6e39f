"""Statements as they are handed out: content.py gathers one, and html.py and pdf.py typeset it."""
