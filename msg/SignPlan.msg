# The signs that an utterance calls for. Every Words message gets one plan.

std_msgs/Header header  # that of the Words message
Sign[] signs            # in order, without gaps while the robot speaks; Rest means no gesture
string model            # name and hash
string error            # why the words could not be planned; empty if they could
