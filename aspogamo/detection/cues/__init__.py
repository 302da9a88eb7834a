"""The separate signs that a person stands somewhere."""
