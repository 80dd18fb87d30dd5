"""Audio and points, and the frames of features that they become."""
