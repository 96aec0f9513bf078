"""Which part of a sequence is responsible. Every method is a set of edits, scored by `Model.effects`."""
