"""Definitions, references, imports and a rank for each file of a snapshot."""
