"""The fast estimate of whether a new session could start an issue from its text alone."""
