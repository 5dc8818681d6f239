"""The graph as RDF: its vocabulary, its triples, their store, and ways to take them out."""
