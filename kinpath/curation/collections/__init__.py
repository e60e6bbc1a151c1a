"""Deleting a collection, and keeping it apart from a later one of the same name."""
