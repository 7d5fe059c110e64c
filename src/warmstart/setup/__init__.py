"""Sets a repository up, checks the set-up and undoes it."""
