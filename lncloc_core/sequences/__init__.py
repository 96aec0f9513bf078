"""Transcripts as users bring them: the record type, its readers and header metadata."""
