# NAO under naoqi_driver, whose audio topic holds the microphones: publish `speaking` to shut out the partner.
/**/evaluator:
  ros__parameters:
    hand_links: [l_wrist, r_wrist]
    audio_delay: 0.0  # the microphones hear the voice as it sounds; raise it for a synthesiser's own topic
