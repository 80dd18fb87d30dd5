"""Poses of people in a video, as estimated by MediaPipe's models."""
