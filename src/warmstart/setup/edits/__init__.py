"""Edits to people's files that can be taken out again, and the plan that holds them until all are known."""
