"""Pages. Each starts from `grading.access`, so it reaches only what belongs to the user."""
