"""Documents with a status: what is decided, undecided or retired."""
