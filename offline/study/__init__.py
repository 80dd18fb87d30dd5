"""The thesis's feature study: which speech and motion features go together, and at what delay."""
