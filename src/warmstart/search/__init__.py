"""Ranked search over documents, issues and handoffs, which never digs up a retired design."""
