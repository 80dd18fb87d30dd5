"""A small scripted robot, scored over real ROS 2 topics.

voice.ogg is synthetic: Piper's en_US-ljspeech-medium voice, which was trained on the LJ Speech data set.
"""
