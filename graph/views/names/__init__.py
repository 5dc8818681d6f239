"""Finding nodes by the names that people type."""
