"""Fitting members, baselines and whole stored models."""
