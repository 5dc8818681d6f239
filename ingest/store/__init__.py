"""What a graph's folder keeps: facts, sources with their state, the lock and the manifest."""
