"""Taking marks out: gradebooks, the sheets of learning platforms, and printed scripts."""
