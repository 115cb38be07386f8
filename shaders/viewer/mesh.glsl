// Draws the extracted triangles, for field_surface.glsl to colour and light. All is in voxel space.
uniform vec3 eye;

#ifdef AS_VERTEX_SHADER
layout(location = 0) in vec3 position;  // In the scene's units.
uniform float resolution;

void main() { gl_Position = vec4(position * resolution, 1.0); }

#elif defined(AS_GEOMETRY_SHADER)
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
uniform mat3 to_screen;  // The inverse of the lens, moved by the pixel's jitter.

out vec3 point;
out vec3 shares;       // Of the three corners.
flat out vec3 across;  // Normal to the triangle.

void main() {
  const float nearest = 0.01;
  for (int corner = 0; corner < 3; ++corner) {
    point = gl_in[corner].gl_Position.xyz;
    shares = vec3(equal(ivec3(corner), ivec3(0, 1, 2)));
    across = cross(gl_in[1].gl_Position.xyz - gl_in[0].gl_Position.xyz,
                   gl_in[2].gl_Position.xyz - gl_in[0].gl_Position.xyz);
    vec3 place = to_screen * (point - eye);
    gl_Position = vec4(place.xy, place.z - 2.0 * nearest, place.z);
    EmitVertex();
  }
}

#else
uniform vec4 clip;
uniform float voxel_pixels;  // At a distance of 1.

in vec3 point;
in vec3 shares;
flat in vec3 across;
out vec4 result;  // The normal, shortened to darken an edge; and the distance, negative for the inner side.

void main() {
  const float farthest = 1e7;
  vec3 to_edges = shares / max(fwidth(shares), 1e-6);
  if (dot(clip.xyz, point) > clip.w) discard;
  float away = distance(point, eye);
  // Edges fade out before they would fill their triangles.
  float edge = (1.0 - smoothstep(0.1, 0.9, min(to_edges.x, min(to_edges.y, to_edges.z)))) *
               smoothstep(2.0, 7.0, voxel_pixels / away);
  vec3 normal = dot(across, across) > 1e-20 ? normalize(across) : normalize(eye - point);
  result = vec4(normal * (1.0 - 0.7 * edge), gl_FrontFacing ? away : -away);
  // The usual depth is too coarse for a scene that is thousands of voxels deep.
  gl_FragDepth = away / farthest;
}
#endif
