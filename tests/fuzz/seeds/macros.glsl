#define TWICE(x) ((x) + (x))
#define APPLY(f, a) f(a) /* A comment. */
#define LONG 1 + \
    0x1F
#if defined(GL_ES) && (LONG << 2) % 7 >= 010 || !defined NOTHING
precision highp float;
#elif __VERSION__ / 2 != ~1
#error unreachable
#else
#endif
#ifndef TWICE
#undef LONG
#endif
#pragma STDGL invariant(all)
#line 40 2
const ivec2 kPlace = ivec2(__LINE__, __FILE__);  // Another.
void main() { gl_FragData[0] = vec4(APPLY(TWICE, 1.5e-1), kPlace, gl_MaxDrawBuffers); }
