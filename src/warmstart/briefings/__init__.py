"""The daily and weekly loops: data first, and then Markdown."""
