"""Reading and writing files that anyone may have made, each job in one place.

Nothing here knows of problems or programs. Import the module that you need: several are on the
path of every grade, and the others are slow to import.
"""
