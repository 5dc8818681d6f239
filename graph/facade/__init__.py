"""The methods of `KnowledgeGraph`, one module for each subject.

A method is a docstring, an import and a call. The import is inside it, so that a command loads only
what its own answer needs.
"""
