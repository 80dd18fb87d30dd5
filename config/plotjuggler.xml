<?xml version="1.0" encoding="UTF-8"?>
<root>
  <tabbed_widget name="Main Window" parent="main_window">
    <Tab tab_name="Now" containers="1">
      <Container>
        <DockSplitter orientation="-" count="4" sizes="0.25;0.25;0.25;0.25">
          <DockArea name="F0 (Hz)">
            <plot mode="TimeSeries" style="Lines">
              <range left="0" right="30" bottom="50" top="400"/>
              <curve name="/evaluator/score/f0" color="#0072b2"/>
            </plot>
          </DockArea>
          <DockArea name="Hand speed (m/s)">
            <plot mode="TimeSeries" style="Lines">
              <range left="0" right="30" bottom="0" top="1"/>
              <curve name="/evaluator/score/hand_speed" color="#d55e00"/>
            </plot>
          </DockArea>
          <DockArea name="Score (0.5 is chance)">
            <plot mode="TimeSeries" style="Lines">
              <range left="0" right="30" bottom="0" top="1"/>
              <limitY min="0" max="1"/>
              <curve name="/evaluator/score/score" color="#009e73"/>
            </plot>
          </DockArea>
          <DockArea name="State: 0 ok, 1 warming up, 2 silent, 3 still, 4 no audio, 5 no motion">
            <plot mode="TimeSeries" style="Lines">
              <range left="0" right="30" bottom="-0.5" top="5.5"/>
              <limitY min="-0.5" max="5.5"/>
              <curve name="/evaluator/score/state" color="#666666"/>
            </plot>
          </DockArea>
        </DockSplitter>
      </Container>
    </Tab>
    <Tab tab_name="Session" containers="1">
      <Container>
        <DockSplitter orientation="-" count="3" sizes="0.333;0.333;0.333">
          <DockArea name="Synchrony (0 is chance)">
            <plot mode="TimeSeries" style="Lines">
              <range left="0" right="30" bottom="-0.1" top="0.4"/>
              <curve name="/evaluator/score/synchrony" color="#009e73"/>
            </plot>
          </DockArea>
          <DockArea name="p-value">
            <plot mode="TimeSeries" style="Lines">
              <range left="0" right="30" bottom="0" top="1"/>
              <limitY min="0" max="1"/>
              <curve name="/evaluator/score/p_value" color="#666666"/>
            </plot>
          </DockArea>
          <DockArea name="Lag (s; + is late)">
            <plot mode="TimeSeries" style="Lines">
              <range left="0" right="30" bottom="-1" top="1"/>
              <curve name="/evaluator/score/lag" color="#d55e00"/>
            </plot>
          </DockArea>
        </DockSplitter>
      </Container>
    </Tab>
    <!-- PlotJuggler drops a curve that has no data yet, unless it is also listed in this older form. Then it offers
         to "Create empty placeholders". -->
    <plotmatrix>
      <plot>
        <curve name="/evaluator/score/f0"/>
        <curve name="/evaluator/score/hand_speed"/>
        <curve name="/evaluator/score/score"/>
        <curve name="/evaluator/score/state"/>
        <curve name="/evaluator/score/synchrony"/>
        <curve name="/evaluator/score/p_value"/>
        <curve name="/evaluator/score/lag"/>
      </plot>
    </plotmatrix>
    <currentTabIndex index="0"/>
  </tabbed_widget>
  <use_relative_time_offset enabled="1"/>
  <streaming_buffer_size value="30"/>
</root>
