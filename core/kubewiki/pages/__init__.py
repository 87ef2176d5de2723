"""The page format: parsing, checking and rendering."""
