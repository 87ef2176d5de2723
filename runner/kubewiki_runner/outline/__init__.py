"""The outline edition: a catalog and pages made from the code map, with no model."""
