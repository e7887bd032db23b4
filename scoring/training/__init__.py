"""Rebuilding the shipped weights from marked translations."""
