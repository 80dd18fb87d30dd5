# The score of one 61-frame window, published at 20 Hz. Whatever cannot be measured is NaN.

uint8 OK=0
uint8 WARMING_UP=1      # the window's centre lies before the start of the streams
uint8 SILENT=2          # nobody speaks at the window's centre
uint8 STILL=3           # speech, but the hands rest
uint8 NO_AUDIO=4        # no publisher, or audio that cannot be decoded
uint8 NO_MOTION=5       # no robot description, or a needed joint does not arrive

std_msgs/Header header  # the stamp is the centre of the window, which reaches 1.5 s to each side
uint8 state
float32 score           # probability that this motion belongs to this speech; 0.5 is no evidence; NaN unless OK
float32 correlation     # Pearson's r of F0 and mean hand speed in the window
float32 f0              # Hz at the centre frame; NaN if unvoiced
float32 hand_speed      # m/s at the centre frame

float32 synchrony       # over the session so far: the mean score minus what the same motion gets at wrong times; 0 is chance
float32 p_value         # as in the latest Verdict
float32 lag             # likewise
