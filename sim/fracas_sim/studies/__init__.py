"""Studies: each names a scenario and asks one question about its balance. `run.StudyRun` is the entry point."""
