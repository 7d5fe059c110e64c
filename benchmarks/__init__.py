"""Times warmstart through its real interfaces. Run `python3 scripts/dev.py run benchmark`."""
