#include "gl_test.h"

#include <vector>

namespace tessera::test {

GLuint useShader(const Fragment& fragment) {
    const std::string vertex = R"(
        attribute vec4 position;
        varying vec2 uv;
        void main() { uv = position.xy * 0.5 + 0.5; gl_Position = position; })";
    const std::string directive =
        fragment.extension.empty() ? "" : "#extension " + fragment.extension + " : require\n";
    return useProgram(vertex, directive + "precision highp float; varying vec2 uv;" + fragment.declarations +
                                  "void main() {" + fragment.body + "}");
}

GLuint useColor(Pixel color) {
    const GLuint program = useShader({"gl_FragColor = color / 255.0;", "uniform vec4 color;"});
    glUniform4f(glGetUniformLocation(program, "color"), color.r, color.g, color.b, color.a);
    return program;
}

GLuint useTextureShader() {
    return useShader({"gl_FragColor = texture2D(image, uv);", "uniform sampler2D image;"});
}

GLuint makeTexture(GLenum target) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    setFilters(GL_NEAREST, GL_NEAREST, target);
    return texture;
}

GLuint makeTexture(Pixel color, int size) {
    const GLuint texture = makeTexture();
    fillLevel(0, size, color);
    return texture;
}

GLuint makeBuffer(GLenum target, GLsizeiptr size, const void* data) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
    return buffer;
}

GLuint makeFramebuffer(GLenum target) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(target, framebuffer);
    return framebuffer;
}

GLuint attachRenderbuffer(GLenum attachment, GLenum format, int samples) {
    GLuint renderbuffer = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisampleEXT(GL_RENDERBUFFER, samples, format, kSize, kSize);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

void attachTexture(GLuint texture, GLenum attachment, int level) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, level);
}

void setFilters(GLenum minFilter, GLenum magFilter, GLenum target) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(minFilter));
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, static_cast<GLint>(magFilter));
}

void fillLevel(int level, int size, Pixel color, GLenum target) {
    const std::vector<Pixel> texels(static_cast<size_t>(size) * size, color);
    glTexImage2D(target, level, GL_RGBA, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

Pixel drawAndRead(float z) {
    drawQuad(z);
    return readPixel(kMiddle, kMiddle);
}

Pixel sample(GLuint texture) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBindTexture(GL_TEXTURE_2D, texture);
    useTextureShader();
    return drawAndRead();
}

GLint getInteger(GLenum pname) {
    GLint value = -1;
    glGetIntegerv(pname, &value);
    return value;
}

GLenum framebufferStatus() { return glCheckFramebufferStatus(GL_FRAMEBUFFER); }

}  // namespace tessera::test
