"""Vocabulary, saved queries, extraction rules and a made-up sample history."""
