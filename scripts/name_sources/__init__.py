"""What build_foreign_names.py reads, one source or one step to a module."""
