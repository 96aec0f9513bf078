"""Motif discovery on the sense strand, by enrichment in a class or from attribution seqlets."""
