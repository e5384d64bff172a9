precision lowp float;
uniform bvec2 flags;
struct Pair { int key; float values[3]; } pairs[2];
float table[40];
int find(float list[40], float wanted);
void main() {
    int i = 0;
    do { table[i * 3] = gl_FragCoord[i]; if (flags.x ^^ i == 2) continue; } while (++i < 4);
    while (bool more = i-- > 0) { if (table[i] > 9.0) discard; else if (!more) break; }
    for (float x = 0.0; x < 1.0; x += 0.25) pairs[i].values[int(x)] -= x, i /= 2;
    gl_FragColor.zyx = gl_FrontFacing && any(flags) ? vec3(find(table, 2.0)) : vec3(pairs[0].key == pairs[1].key);
}
int find(float list[40], float wanted) {
    for (int i = 0; i < 9; i++) if (list[i] == wanted) return i;
    return -1;
}
