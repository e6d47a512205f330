"""Reading rows from data files, and writing files."""
