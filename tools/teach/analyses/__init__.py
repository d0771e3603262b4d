"""A right analysis of each project, and what its marking sheet says."""
