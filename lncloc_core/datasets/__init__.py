"""Labelled data: pinned public files, the fold table, and users' own tables."""
