"""Issues: what should be done, why, and where to start."""
