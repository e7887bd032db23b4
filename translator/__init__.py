"""Sequence-to-sequence models: their parts, training, search and drafts."""
