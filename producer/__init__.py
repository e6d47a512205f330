"""The feeder: which job goes out next, under which budget."""
