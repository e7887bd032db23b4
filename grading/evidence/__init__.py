"""Automatic against manual marks: what counts as evidence, the report on it, and retraining from it."""
