"""Reading an input strictly by its format."""
