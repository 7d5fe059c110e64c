"""The blind review: a fresh agent, with no tools and no project context, judges a text or a change."""
