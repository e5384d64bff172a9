#version 100
struct Light { vec3 direction; vec4 color[2]; };
uniform Light lights[2];
uniform mat4 bones[3];
uniform int count;
attribute vec4 position;
attribute mat2 weights;
invariant varying vec4 shade;
varying vec2 uv[2];
vec4 lit(const in Light light, inout vec3 normal, out float side) {
    side = dot(normal = normalize(normal), light.direction);
    if (side < 0.0) return light.color[0];
    return light.color[1] * pow(side, 8.0);
}
void main() {
    vec3 normal = mat3(bones[int(weights[0].x)]) * position.xyz;
    float side;
    for (int i = 0; i < count; ++i) shade += lit(lights[i], normal, side);
    uv[count] = weights * position.st;
    gl_Position = bones[1] * position;
    gl_PointSize = side;
}
precision mediump float;
invariant varying vec4 shade;
varying vec2 uv[2];
uniform sampler2D images[2];
void main() { gl_FragColor = shade * texture2D(images[int(shade.a)], uv[1], 0.5); }
