"""Turns a branch of a source into a snapshot."""
