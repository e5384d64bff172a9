#extension GL_OES_standard_derivatives : enable
#extension GL_EXT_shader_texture_lod : require
#extension GL_EXT_frag_depth : warn
#extension GL_EXT_shadow_samplers : enable
#extension GL_EXT_shader_framebuffer_fetch : enable
#extension GL_OES_texture_3D : enable
precision highp float;
uniform samplerCube cube;
uniform lowp sampler3D volume;
uniform lowp sampler2DShadow shadow;
uniform sampler2D image;
const float kFolded = mod(exp2(3.0), atan(1.0, 2.0)) + length(vec2(3, 4));
void main() {
    vec3 p = refract(gl_FragCoord.xyz, cross(gl_LastFragData[0].rgb, vec3(gl_PointCoord, kFolded)), 0.5);
    mat2 m = matrixCompMult(mat2(fwidth(p), 1), mat2(asin(p.x))) / 3.0;
    gl_FragColor = textureCubeGradEXT(cube, p, dFdx(p), dFdy(p)) + texture3D(volume, smoothstep(0.0, 1.0, p));
    gl_FragColor *= texture2DProjLodEXT(image, p, m[1][0]) * vec4(not(lessThan(ivec4(m), ivec4(2))));
    gl_FragDepthEXT = clamp(shadow2DEXT(shadow, p), gl_DepthRange.near, inversesqrt(tan(p.z)));
}
