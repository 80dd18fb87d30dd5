"""A simulated robot, scored over real ROS 2 topics.

voice.ogg is synthetic: Piper's en_US-ljspeech-medium voice, which was trained on the LJ Speech data set. voice.json
has its text, and the times of its stressed vowels and utterances in seconds, as the simulator gave them.
"""
