<?xml version="1.0" encoding="UTF-8"?>
<!-- Every element and attribute of version 2. Files like this must load for ever: never change it. -->
<OBJECT-3D version="2">
  <surface name="Flag" size="4" prim="Triangle" parent="NULL" skin="pole">
    <model>1 2 3</model>
    <rotation>0 0.6 0 0.8</rotation>
    <scale>2 -3 4</scale>
    <shear>0.1 0.2 0.3</shear>
    <morphweight>0.25 0.5</morphweight>
    <coordinate>0 0 0  1 0 0  1 1 0  0 1 0</coordinate>
    <normal>0 0 1  0 0 1  0 0 1  0 0 -1</normal>
    <texture>0 1  1 1  1 0  0 0</texture>
    <colour>1 1 1 1  1 0 0 1  0 1 0 1  0 0 1 0.5</colour>
    <triangle>0 1 2  0 2 3</triangle>
    <joint>0 0  0 1  1 0  1 0</joint>
    <weight>1 0  0.75 0.25  1 0  1 0</weight>
    <morph>
      <coordinate>0 0 0  0 0 1  0 0 2  0 0 0</coordinate>
      <normal>0 0 0  1 0 0  1 0 0  0 0 0</normal>
    </morph>
    <morph/>
    <material colour="1 0.5 0.25 0.75" alpha="cutout" cutoff="0.3" filter="nearest" wrap-u="clamp" wrap-v="mirror" two-sided="true" unlit="true"/>
    <imageflag name="cloth.png"/>
  </surface>
  <surface name="Bone" id="low" parent="NULL"/>
  <surface name="Eye" parent="Flag" mesh="marks">
    <camera type="perspective" fov="0.8" near="0.1"/>
    <light type="spot" colour="1 0.5 0" intensity="40" range="9" inner="0.2" outer="0.4"/>
  </surface>
  <surface name="Bone" id="high" parent="low" mesh="marks">
    <camera type="orthographic" half-height="2" near="-1" far="50"/>
    <light type="directional"/>
  </surface>
  <surface name="Lamp">
    <light type="point" intensity="7"/>
  </surface>
  <mesh id="marks">
    <part size="3" prim="Triangle">
      <coordinate>0 0 0  1 0 0  0 1 0</coordinate>
      <material alpha="blend" filter="bilinear" wrap-u="repeat" two-sided="false"/>
    </part>
    <part size="2">
      <coordinate>0 0 0  5 5 5</coordinate>
      <texture>0 0  1 1</texture>
      <line>0 1</line>
      <point>1</point>
      <material alpha="opaque"/>
      <image name="dot.png">iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP49eQIAAV+AqMUZpOYAAAAAElFTkSuQmCC</image>
    </part>
  </mesh>
  <skin id="pole">
    <bind surface="low"/>
    <bind surface="high">1 0 0  0 0 1  0 -1 0  4 5 6</bind>
  </skin>
  <clip name="Wave" duration="3">
    <channel surface="high" property="rotation" interpolation="linear" size="2">
      <time>0 2</time>
      <value>0 0 0 1  0.6 0 0 0.8</value>
    </channel>
    <channel surface="Flag" property="morphweight" morph="1" interpolation="cubic" size="2">
      <time>0 1</time>
      <value>0 1</value>
      <before>2 3</before>
      <after>4 5</after>
    </channel>
  </clip>
  <clip name="Hop">
    <channel surface="low" property="model" interpolation="step" size="2">
      <time>0.5 1.5</time>
      <value>0 0 0  0 1 0</value>
    </channel>
    <channel surface="low" property="scale" size="1">
      <time>0</time>
      <value>1 2 3</value>
    </channel>
  </clip>
  <scene name="Dark">
    <root surface="Lamp"/>
  </scene>
  <scene name="Day" shown="true">
    <root surface="Flag"/>
    <root surface="low"/>
  </scene>
  <image name="cloth.png">
    iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP49eQIAAV+AqMUZpOYAAAAAElFTkSuQmCC
  </image>
</OBJECT-3D>
