"""From scored windows to evidence, statistics and one conclusion."""
