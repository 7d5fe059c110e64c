"""Tasks in flight: a handoff each, and an index of one line each."""
