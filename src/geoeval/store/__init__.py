"""All SQL: queries, bulk writes and migrations."""
