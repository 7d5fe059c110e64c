"""How each agent is connected: a module per host, each with one `WIRING`."""
