"""Grading: intake -> reading -> rebuild -> examine -> nbgrader's gradebook -> records -> pages and sheets."""
