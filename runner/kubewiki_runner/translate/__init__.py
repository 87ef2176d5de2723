"""Translate an edition a section at a time, paying only for text that is new."""
