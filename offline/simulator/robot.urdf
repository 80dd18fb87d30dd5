<?xml version="1.0"?>
<!-- A torso with a head, and two arms that hang down at rest. Positive angles raise an arm or swing it out. -->
<robot name="talker">
  <link name="torso"/>

  <link name="left_shoulder"/>
  <joint name="left_shoulder_pitch" type="revolute">
    <parent link="torso"/>
    <child link="left_shoulder"/>
    <origin xyz="0 0.15 0.3"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-1" upper="2.5" effort="5" velocity="10"/>
  </joint>
  <link name="left_socket"/>
  <joint name="left_shoulder_roll" type="revolute">
    <parent link="left_shoulder"/>
    <child link="left_socket"/>
    <origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.3" upper="1.5" effort="5" velocity="10"/>
  </joint>
  <link name="left_upper_arm"/>
  <joint name="left_shoulder_yaw" type="revolute">
    <parent link="left_socket"/>
    <child link="left_upper_arm"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.5" upper="1.5" effort="5" velocity="10"/>
  </joint>
  <link name="left_forearm"/>
  <joint name="left_elbow" type="revolute">
    <parent link="left_upper_arm"/>
    <child link="left_forearm"/>
    <origin xyz="0 0 -0.2"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="2.5" effort="5" velocity="10"/>
  </joint>
  <link name="left_hand"/>
  <joint name="left_wrist" type="fixed">
    <parent link="left_forearm"/>
    <child link="left_hand"/>
    <origin xyz="0 0 -0.2"/>
  </joint>

  <link name="right_shoulder"/>
  <joint name="right_shoulder_pitch" type="revolute">
    <parent link="torso"/>
    <child link="right_shoulder"/>
    <origin xyz="0 -0.15 0.3"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-1" upper="2.5" effort="5" velocity="10"/>
  </joint>
  <link name="right_socket"/>
  <joint name="right_shoulder_roll" type="revolute">
    <parent link="right_shoulder"/>
    <child link="right_socket"/>
    <origin xyz="0 0 0"/>
    <axis xyz="-1 0 0"/>
    <limit lower="-0.3" upper="1.5" effort="5" velocity="10"/>
  </joint>
  <link name="right_upper_arm"/>
  <joint name="right_shoulder_yaw" type="revolute">
    <parent link="right_socket"/>
    <child link="right_upper_arm"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 0 -1"/>
    <limit lower="-1.5" upper="1.5" effort="5" velocity="10"/>
  </joint>
  <link name="right_forearm"/>
  <joint name="right_elbow" type="revolute">
    <parent link="right_upper_arm"/>
    <child link="right_forearm"/>
    <origin xyz="0 0 -0.2"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="2.5" effort="5" velocity="10"/>
  </joint>
  <link name="right_hand"/>
  <joint name="right_wrist" type="fixed">
    <parent link="right_forearm"/>
    <child link="right_hand"/>
    <origin xyz="0 0 -0.2"/>
  </joint>

  <link name="neck"/>
  <joint name="neck_yaw" type="revolute">
    <parent link="torso"/>
    <child link="neck"/>
    <origin xyz="0 0 0.38"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.5" upper="1.5" effort="5" velocity="10"/>
  </joint>
  <link name="nape"/>
  <joint name="neck_pitch" type="revolute">
    <parent link="neck"/>
    <child link="nape"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.7" upper="0.7" effort="5" velocity="10"/>
  </joint>
  <link name="head"/>
  <joint name="neck_roll" type="revolute">
    <parent link="nape"/>
    <child link="head"/>
    <origin xyz="0 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.6" upper="0.6" effort="5" velocity="10"/>
  </joint>
</robot>
