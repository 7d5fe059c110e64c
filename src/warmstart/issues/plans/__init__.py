"""Reads a planning analysis: what, why, effort and goal for each item."""
