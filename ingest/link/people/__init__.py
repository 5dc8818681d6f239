"""People: which names and addresses are one person, and their roles in commits."""
