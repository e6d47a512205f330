"""What users do with a run: plan, run, pause, resume, rescore and check it."""
