"""What every part shares: the repository, its config and files, git, Markdown and the cache."""
