"""Everything that talks to a remote tracker. Hooks never load this package."""
