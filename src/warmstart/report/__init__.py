"""The report page and `stats`: how healthy the memory is, and what it costs."""
