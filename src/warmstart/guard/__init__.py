"""What to tell the agent or refuse, knowing no host."""
