"""Work that spans the memories."""
