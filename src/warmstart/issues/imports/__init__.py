"""Brings in the issues of beads, Backlog.md and `gh issue list --json`."""
