format: jb-book
root: index
parts:
  - caption: Lessons
    chapters:
      - glob: notebooks/*
  - caption: Assignments
    chapters:
      - glob: exercises/*
  - caption: Reference
    chapters:
      - glob: docs/*
