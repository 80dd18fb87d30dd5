# One spoken word, timed in seconds from the start of its utterance.

string text
float32 start
float32 end
