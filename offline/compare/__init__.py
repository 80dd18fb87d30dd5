"""Compares speech-to-gesture systems on the same speech."""
