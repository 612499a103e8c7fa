"""Reading and grading written derivations."""
