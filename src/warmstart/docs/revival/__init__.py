"""What `docs.terms` needs to tell a revival from a mere mention."""
