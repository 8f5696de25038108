"""The instructor's side: release assignments, grade a class, build the book."""
