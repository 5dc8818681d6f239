"""What sort of work each commit is, and whether it breaks anything."""
