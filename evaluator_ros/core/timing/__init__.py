"""Clocks: when each frame, chunk of audio and joint state belongs."""
