# An utterance for the gesture planner. Fill in either words or text.

std_msgs/Header header    # the stamp is the utterance's start; the plan carries the same header
Word[] words              # with their times, as a speech synthesiser gives them
string text               # plain text, which the planner lays out in time
float32 words_per_minute  # the speaking rate of text; 0 takes the planner's parameter
