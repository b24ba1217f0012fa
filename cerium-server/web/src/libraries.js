// What the page takes from npm. `npm run bundle` turns this into dist/libraries.js.gz, which is served in its place.
export { io } from 'socket.io-client';
export {
  BackSide, BoxGeometry, BufferGeometry, CapsuleGeometry, Color, ConeGeometry, CylinderGeometry, DirectionalLight,
  Float32BufferAttribute, Fog, Group, HemisphereLight, IcosahedronGeometry, InstancedMesh, MathUtils, Mesh,
  MeshBasicMaterial, MeshLambertMaterial, MeshPhongMaterial, Object3D, PerspectiveCamera, PlaneGeometry, Scene,
  SphereGeometry, Vector3, WebGLRenderer,
} from 'three';
