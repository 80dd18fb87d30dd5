"""Bodies: from joint angles or skeletons to the tracked points in the body's frame."""
