# One gestural sign, timed in seconds from the start of its utterance.

string name
float32 start
float32 end
string words  # what is said meanwhile
