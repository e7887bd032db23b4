"""Finding the errors in one translated sentence: exact checks first, then what the error finder adds to them."""
