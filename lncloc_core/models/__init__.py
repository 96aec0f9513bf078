"""The three networks behind one protocol, their calibration and their storage."""
