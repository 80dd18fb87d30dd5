rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 9950000000
  files:
  - duration:
      nanoseconds: 9950000000
    message_count: 202
    path: scores.mcap
    starting_time:
      nanoseconds_since_epoch: 0
  message_count: 202
  relative_file_paths:
  - scores.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 0
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 200
    topic_metadata:
      name: /evaluator/score
      offered_qos_profiles: ''
      serialization_format: cdr
      type: evaluator_ros/msg/GestureScore
      type_description_hash: 
        RIHS01_14b30331e7a2d4b21149b0ab62df1f0634a44fee038026d6082c9cff2961e7c6
  - message_count: 2
    topic_metadata:
      name: /evaluator/utterance
      offered_qos_profiles: ''
      serialization_format: cdr
      type: evaluator_ros/msg/Utterance
      type_description_hash: 
        RIHS01_6a5d823bfd8600f6a047f19386872557fe0a0394cc769f450ca708829dd53529
  version: 8
