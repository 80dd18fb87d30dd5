# A piece of voice audio of any length.

std_msgs/Header header  # the stamp marks the first sample; zero means "now"
uint32 sample_rate      # Hz
uint8 channels          # 0 counts as 1
float32[] data          # interleaved, from -1 to 1
