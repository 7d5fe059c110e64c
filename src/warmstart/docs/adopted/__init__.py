"""Decision folders that keep their own format: reading them, and writing in their style."""
