"""From recordings to a balanced table of matched and mismatched pairs, with their features."""
