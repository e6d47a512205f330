"""The frame of an HTML report: its sections, tables and charts. It knows no study."""
