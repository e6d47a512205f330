"""What stored runs say: status, results and exports."""
