"""Run a student's code with limits and, by default, confined. Nothing here ever holds a reference."""
