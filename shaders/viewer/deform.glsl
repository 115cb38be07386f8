// Twists a mesh about its upright axis, and sends a swell up through it.
layout(local_size_x = 64) in;
layout(std430, binding = SOURCE_BINDING) restrict readonly buffer Rest { uvec4 rest[]; };
layout(std430, binding = RESULT_BINDING) restrict writeonly buffer Posed { uvec4 posed[]; };

uniform float time;
uniform float amount;

void main() {
  for (uint index = gl_GlobalInvocationID.x; index < rest.length(); index += 64u * gl_NumWorkGroups.x) {
    vec3 point = uintBitsToFloat(rest[index].xyz);
    float angle = amount * 0.9 * sin(1.1 * time) * point.y;
    point.xz = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point.xz;
    point.xz *= 1.0 + amount * 0.04 * sin(9.0 * point.y - 2.0 * time);
    posed[index] = uvec4(floatBitsToUint(point), rest[index].w);
  }
}
