"""Texts in, marks and findings out."""
