"""Bringing a class in from a file: upload, preview, then all of it or none."""
