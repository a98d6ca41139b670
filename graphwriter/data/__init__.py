"""Examples, their readers, and their encoding as ids and graphs."""
