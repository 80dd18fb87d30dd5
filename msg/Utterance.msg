# Published when an utterance ends. Whatever cannot be measured is NaN.

std_msgs/Header header  # the stamp is the utterance's start
float32 duration        # seconds
float32 score           # mean score of its OK windows
float32 still_fraction  # share of it with still hands

# As in GestureScore
float32 synchrony
float32 p_value
float32 lag

string model            # name and hash
