"""From outcomes, marks and due dates to scores in the gradebook, for `bvlib grade` and for nbgrader."""
