"""Runs the rules of all three memories."""
